"""Matrix products: `plan` picks a unit and the layouts, and each unit has a module of its own."""
