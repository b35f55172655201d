//! The store's guarantees, on both databases.

use baton::{
    store::{Changes, Commit, Delivery, Lane, Store},
    ticket::{Customer, Event, Logged, Platform, Ticket, TicketId},
};
use futures_util::future::join_all;
use jiff::{SignedDuration, Timestamp};

use crate::support::{Database, Setup};

on_both_databases!(
    a_conflict_undoes_its_own_writes_and_nobody_elses,
    a_lane_goes_out_in_order_under_a_fenced_lease,
    whoever_loses_a_race_can_read_what_won,
    a_bookmark_only_moves_forward,
);

const NOW: Timestamp = Timestamp::UNIX_EPOCH;

fn new_ticket() -> Ticket {
    Ticket::new(TicketId(uuid::Uuid::now_v7()), Customer::new(Platform::Api, "c").unwrap(), NOW)
}

async fn commit(store: &Store, write: impl FnOnce(&mut Changes)) -> Commit {
    let mut changes = Changes::default();
    write(&mut changes);
    store.commit(changes).await.unwrap()
}

async fn a_conflict_undoes_its_own_writes_and_nobody_elses(database: Database) {
    let setup = Setup::new(database).await;
    let store = setup.store().await;
    let ticket = new_ticket();
    assert_eq!(
        commit(&store, |changes| changes.insert_ticket(&ticket).unwrap()).await,
        Commit::Done
    );
    let read = store.ticket(ticket.id).await.unwrap().unwrap();

    let rival = |seq| {
        let (ticket, read) = (&ticket, &read);
        commit(&store, move |changes| {
            changes.append(ticket.id, &[Logged { seq, at: NOW, event: Event::Reopened }]).unwrap();
            changes.update_ticket(read, &Ticket { seq, ..ticket.clone() }).unwrap();
        })
    };
    let bystander = |_| commit(&store, |changes| changes.insert_ticket(&new_ticket()).unwrap());
    let (rivals, _) = tokio::join!(join_all((1..=10).map(rival)), join_all((0..10).map(bystander)));

    assert_eq!(rivals.iter().filter(|commit| **commit == Commit::Done).count(), 1);
    let winner = store.ticket(ticket.id).await.unwrap().unwrap().ticket.seq;
    assert_eq!(
        store.log(ticket.id).await.unwrap().iter().map(|e| e.seq).collect::<Vec<_>>(),
        [winner]
    );
    assert_eq!(store.uncounted(100).await.unwrap().len(), 11);
}

async fn a_lane_goes_out_in_order_under_a_fenced_lease(database: Database) {
    let setup = Setup::new(database).await;
    let store = setup.store().await;
    let (ticket, platform) = (new_ticket().id, Platform::Discord);
    let [first, second] =
        [1, 2].map(|seq| Delivery { ticket, platform, lane: Lane::Thread, seq, attempts: 0 });
    let _ =
        commit(&store, |changes| [second, first].into_iter().for_each(|d| changes.enqueue(d, NOW)))
            .await;
    let later = NOW + SignedDuration::from_secs(8);
    let due = async |time| store.due_deliveries(platform, time, 10).await.unwrap();

    assert_eq!(due(NOW).await, [first]);
    let paused = store.lease(first, later).await.unwrap().unwrap();
    assert_eq!(store.lease(first, later).await.unwrap(), None);
    assert_eq!(due(NOW).await, []);

    let successor = store.lease(due(later).await[0], later).await.unwrap().unwrap();
    assert_eq!(
        commit(&store, |changes| changes.settle(paused, Some("stale"))).await,
        Commit::Conflict
    );
    assert_eq!(
        commit(&store, |changes| changes.settle(successor, Some("sent"))).await,
        Commit::Done
    );
    assert_eq!(due(NOW).await, [second]);
    assert_eq!(store.previous_post(second).await.unwrap().as_deref(), Some("sent"));
}

async fn whoever_loses_a_race_can_read_what_won(database: Database) {
    let setup = Setup::new(database).await;
    let store = setup.store().await;
    for _ in 0..10 {
        let ticket = new_ticket();
        let race = async |_| {
            let _ = commit(&store, |changes| changes.insert_ticket(&ticket).unwrap()).await;
            assert!(store.ticket(ticket.id).await.unwrap().is_some());
        };
        join_all((0..20).map(race)).await;
    }
}

async fn a_bookmark_only_moves_forward(database: Database) {
    let setup = Setup::new(database).await;
    let store = setup.store().await;
    for (platform, [early, middle, late]) in [
        (Platform::Discord, ["999999999999999999", "1300000000000000001", "1300000000000000002"]),
        (Platform::Slack, ["0", "1800000000.000001", "1800000000.000002"]),
    ] {
        for read in [early, middle, late, middle, early] {
            store.set_bookmark(platform, "channel", read).await.unwrap();
        }
        assert_eq!(store.bookmark(platform, "channel").await.unwrap().unwrap(), late);
    }
}
