//! A newcomer's look at the demo.

use crate::support::{Database::Sqlite, Setup, browser::Browser, eventually};

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn the_demo_shows_a_living_dashboard_and_touches_no_real_data() {
    let setup = Setup::new(Sqlite).await.set("BATON_KNOWLEDGE__SEARCH", "hybrid");
    let mut command = setup.command(env!("CARGO_BIN_EXE_baton"));
    command.arg("demo").env("TMPDIR", setup.path(""));
    let (server, manager) = (setup.start_as(command), Browser::start().await);
    manager.visit(&server.desk).await;
    manager.press("Dashboard").await;
    manager.sees(".banner", "simulated month").await;
    manager.sees("#accuracy", "reviews").await;
    manager.screenshot("dashboard").await;
    manager.client.set_window_size(1180, 1700).await.unwrap();
    manager.in_dark_mode().await;
    manager.screenshot("dashboard-dark").await;
    manager.client.set_window_size(1180, 900).await.unwrap();

    manager.choose("[name=topic]", "billing").await;
    manager.press("Show").await;
    manager.press("Escalated").await;
    manager.sees(".rows li", "billing").await;

    manager.press("Dashboard").await;
    manager.press("Review tickets").await;
    manager.sees("#remark", "Did this need a human?").await;
    manager.screenshot("review").await;
    let before = manager.text("#accuracy").await;
    manager.keys("y").await;
    eventually("the next ticket", async || {
        manager.text("#accuracy").await.filter(|now| Some(now) != before.as_ref())
    })
    .await;

    manager.press("Dashboard").await;
    manager.press("Knowledge gaps").await;
    manager.sees(".rows li", "rent").await;
    manager.screenshot("gaps").await;
    manager.press("Publish").await;
    manager.sees("#written", "rent").await;

    manager.press("Incidents").await;
    manager.press("Declare an incident").await;
    manager.type_in("[name=phrases]", "The checkout is down").await;
    manager.type_in("[name=text]", "We are on it.").await;
    manager.press("Declare it").await;
    manager.sees(".rows", "The notice is live").await;
    manager.screenshot("incidents").await;

    manager.press("Dashboard").await;
    manager.client.set_window_size(390, 900).await.unwrap();
    manager.screenshot("phone-dashboard").await;
    assert!(!setup.path("baton-data").exists());
}
