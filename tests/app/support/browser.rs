//! Headless Chromium, driven through ChromeDriver.

use std::{
    os::unix::{fs::MetadataExt, process::CommandExt},
    process::{Command, Stdio},
};

use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::json;

use super::{Process, eventually};

/// As WebDriver writes these keys. The first two stay down to the end of what is typed.
pub const CONTROL: char = '\u{e009}';
pub const ALT: char = '\u{e00a}';
pub const ENTER: char = '\u{e007}';
pub const ESCAPE: char = '\u{e00c}';

pub struct Browser {
    pub client: Client,
    driver: Process,
}

impl Browser {
    pub async fn start() -> Self {
        let mut command = Command::new("chromedriver");
        command.arg("--port=0").stdout(Stdio::piped()).process_group(0);
        let mut driver = Process(command.spawn().expect("chromedriver is on PATH"));
        let banner = driver.read_until("successfully");
        let port = banner.trim_end().trim_end_matches('.').rsplit(' ').next().unwrap();

        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--disable-component-update",
            "--disable-background-networking",
            "--window-size=1180,900",
        ];
        if tempfile::tempfile().unwrap().metadata().unwrap().uid() == 0 {
            flags.push("--no-sandbox");
        }
        let options = json!({"goog:chromeOptions": {"args": flags}});
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(options.as_object().unwrap().clone());
        Self { client: builder.connect(&format!("http://127.0.0.1:{port}")).await.unwrap(), driver }
    }

    pub async fn visit(&self, url: &str) {
        self.client.goto(url).await.unwrap();
    }

    pub async fn text(&self, selector: &str) -> Option<String> {
        self.client.find(Locator::Css(selector)).await.ok()?.text().await.ok()
    }

    /// Waits until the element shows this text, without reloading.
    pub async fn sees(&self, selector: &str, wanted: &str) {
        eventually(wanted, async || self.text(selector).await.filter(|text| text.contains(wanted)))
            .await;
    }

    pub async fn press(&self, label: &str) {
        let path = format!(
            "//*[self::button or self::a or self::label or self::summary][starts-with(normalize-space(), \"{label}\")]"
        );
        eventually(label, async || {
            self.client.find(Locator::XPath(&path)).await.ok()?.click().await.ok()
        })
        .await;
    }

    pub async fn type_in(&self, selector: &str, text: &str) {
        self.client.find(Locator::Css(selector)).await.unwrap().send_keys(text).await.unwrap();
    }

    /// Types wherever the focus is, which a key may move.
    pub async fn keys(&self, text: &str) {
        let together = text.starts_with([CONTROL, ALT]);
        let strokes =
            if together { vec![text.to_owned()] } else { text.chars().map(String::from).collect() };
        for stroke in strokes {
            self.client.active_element().await.unwrap().send_keys(&stroke).await.unwrap();
        }
    }

    pub async fn value(&self, selector: &str) -> String {
        self.client
            .find(Locator::Css(selector))
            .await
            .unwrap()
            .prop("value")
            .await
            .unwrap()
            .unwrap()
    }

    pub async fn choose(&self, selector: &str, label: &str) {
        self.client
            .find(Locator::Css(selector))
            .await
            .unwrap()
            .find(Locator::XPath(&format!(".//option[.='{label}']")))
            .await
            .unwrap()
            .click()
            .await
            .unwrap();
    }

    pub async fn in_dark_mode(&self) {
        self.client
            .execute("document.documentElement.style.colorScheme = 'dark'", vec![])
            .await
            .unwrap();
    }

    pub async fn send(&self, text: &str) {
        self.type_in("textarea", &format!("{text}\n")).await;
    }

    /// Kept only when BATON_TEST_SCREENSHOTS names a folder.
    pub async fn screenshot(&self, name: &str) {
        if let Ok(folder) = std::env::var("BATON_TEST_SCREENSHOTS") {
            std::fs::write(format!("{folder}/{name}.png"), self.client.screenshot().await.unwrap())
                .unwrap();
        }
    }
}

impl Drop for Browser {
    /// Chromium would outlive its driver.
    fn drop(&mut self) {
        Command::new("kill")
            .args(["-KILL", "--", &format!("-{}", self.driver.0.id())])
            .status()
            .unwrap();
    }
}
