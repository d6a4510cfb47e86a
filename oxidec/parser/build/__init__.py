"""The functions that the grammar's aliases name: each makes the value of one production.

A builder gets the production's span and its children. One marked `@reports` gets the sink first,
and makes the checks that the grammar is too loose for. A builder never raises, and may change its
children, which no one else holds.
"""
