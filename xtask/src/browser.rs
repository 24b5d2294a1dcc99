//! A headless Chromium, steered through the DevTools protocol on a pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process;

const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync --disable-extensions \
    --disable-dev-shm-usage --window-size=1400,900";

/// Chromium wants the pipe on descriptors 3 and 4. The limit ends a browser that hangs.
const LAUNCH: &str = r#"exec timeout 600 "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;

/// Resolves once what has happened so far is on the screen.
const NEXT_FRAME: &str =
    "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done())))";

pub struct Browser {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    session: Value,
    calls: u64,
    has_loaded: bool,
    /// Exceptions, and all that reached the console.
    pub complaints: Vec<String>,
    /// The address of each request, those for pages included.
    pub requests: Vec<String>,
    _profile: TempDir,
}

impl Browser {
    pub fn start() -> Result<Self> {
        let names = ["chromium", "chromium-browser", "google-chrome"];
        let program = names.iter().find_map(|name| which::which(name).ok());
        let program = program.context("there is no Chromium\n  help: run `cargo xtask test`")?;
        let is_root = process::read(Command::new("id").arg("-u"))?.trim() == "0";
        let profile = tempfile::tempdir()?;
        let mut command = process::isolated("sh");
        command.args(["-c", LAUNCH, "sh"]).arg(program).args(FLAGS.split(' '));
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        command.args(is_root.then_some("--no-sandbox")).arg("about:blank");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut browser = Self {
            input: child.stdin.take().expect("it is piped"),
            output: BufReader::new(child.stdout.take().expect("it is piped")),
            child,
            session: Value::Null,
            calls: 0,
            has_loaded: false,
            complaints: Vec::new(),
            requests: Vec::new(),
            _profile: profile,
        };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}))?;
        let attach = json!({"targetId": tab["targetId"], "flatten": true});
        browser.session = browser.call("Target.attachToTarget", attach)?["sessionId"].take();
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}))?;
        }
        Ok(browser)
    }

    pub fn call(&mut self, method: &str, parameters: Value) -> Result<Value> {
        self.calls += 1;
        let mut call = json!({"id": self.calls, "method": method, "params": parameters});
        if !self.session.is_null() {
            call["sessionId"] = self.session.clone();
        }
        self.input.write_all(format!("{call}\0").as_bytes())?;
        loop {
            let mut message = self.receive()?;
            if message["id"] == self.calls {
                ensure!(message["error"].is_null(), "{method} failed: {}", message["error"]);
                return Ok(message["result"].take());
            }
        }
    }

    fn receive(&mut self) -> Result<Value> {
        let mut bytes = Vec::new();
        self.output.read_until(0, &mut bytes)?;
        ensure!(bytes.pop() == Some(0), "Chromium has ended");
        let message: Value = serde_json::from_slice(&bytes)?;
        let details = &message["params"];
        match message["method"].as_str().unwrap_or_default() {
            "Runtime.exceptionThrown" | "Runtime.consoleAPICalled" | "Log.entryAdded" => {
                self.complaints.push(details.to_string());
            }
            "Network.requestWillBeSent" => {
                self.requests.extend(details["request"]["url"].as_str().map(String::from));
            }
            "Page.loadEventFired" => self.has_loaded = true,
            _ => {}
        }
        Ok(message)
    }

    /// Loads a file afresh, at `fragment`, and returns once it is drawn.
    pub fn open(&mut self, page: &Path, fragment: &str) -> Result<()> {
        let page = format!("file://{}#{fragment}", std::path::absolute(page)?.display());
        for url in ["about:blank", &page] {
            self.evaluate(NEXT_FRAME)?;
            self.has_loaded = false;
            let outcome = self.call("Page.navigate", json!({"url": url}))?;
            ensure!(outcome["errorText"].is_null(), "cannot open {url}: {}", outcome["errorText"]);
            while !self.has_loaded {
                self.receive()?;
            }
        }
        self.evaluate(NEXT_FRAME).map(drop)
    }

    /// The value of a JavaScript expression, or of the promise that it gives.
    pub fn evaluate(&mut self, expression: &str) -> Result<Value> {
        let call = json!({"expression": expression, "awaitPromise": true, "returnByValue": true});
        let mut outcome = self.call("Runtime.evaluate", call)?;
        if let Some(exception) = outcome.get("exceptionDetails") {
            bail!("`{expression}` failed: {exception}\n{:#?}", self.complaints);
        }
        Ok(outcome["result"]["value"].take())
    }

    /// Sends a real mouse event, such as `mouseMoved`, at a point of the window.
    pub fn mouse(&mut self, kind: &str, [x, y]: [f64; 2], mut details: Value) -> Result<()> {
        (details["type"], details["x"], details["y"]) = (kind.into(), x.into(), y.into());
        self.call("Input.dispatchMouseEvent", details)?;
        self.evaluate(NEXT_FRAME).map(drop)
    }

    /// Presses a key, such as `+` or `ArrowDown`.
    pub fn press(&mut self, key: &str) -> Result<()> {
        let text = if key.chars().count() == 1 { key } else { "" };
        self.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": key, "text": text}))?;
        self.call("Input.dispatchKeyEvent", json!({"type": "keyUp", "key": key}))?;
        self.evaluate(NEXT_FRAME).map(drop)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.session = Value::Null;
        // Either fails only if it has ended already.
        let _ = self.call("Browser.close", json!({}));
        let _ = self.child.wait();
    }
}
