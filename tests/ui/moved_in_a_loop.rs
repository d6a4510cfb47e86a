pub struct Ticket(u32);

fn punch(ticket: Ticket) -> u32 {
    ticket.0
}

pub fn ride(ticket: Ticket, stops: u32) -> u32 {
    let mut total = 0;
    for _ in 0..stops {
        total += punch(ticket);
    }
    total
}
