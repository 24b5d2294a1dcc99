//! Uses a page as its reader would: with the mouse and the keys.

use std::path::Path;

use serde_json::{Value, json};
use xtask::browser::Browser;

pub struct Reader(Browser);

impl Reader {
    pub fn open(page: &Path) -> Self {
        let mut browser = Browser::start().unwrap();
        browser.open(page, "").unwrap();
        Self(browser)
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        self.0.evaluate(expression).unwrap()
    }

    /// Of each element that `selector` finds.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        serde_json::from_value(self.evaluate(&format!("{all}.map((it) => it.innerText)"))).unwrap()
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.texts(selector).join("\n")
    }

    /// A point in the first element that `selector` finds with `text` in it, by shares of its size.
    pub fn point(&mut self, selector: &str, text: &str, [x, y]: [f64; 2]) -> [f64; 2] {
        let (selector, text) = (json!(selector), json!(text));
        let script = format!(
            "{{ const all = [...document.querySelectorAll({selector})];
                const found = all.find((it) => it.textContent.includes({text}));
                found.scrollIntoView({{ block: 'nearest' }});
                const box = found.getBoundingClientRect();
                [box.x + box.width * {x}, box.y + box.height * {y}] }}"
        );
        serde_json::from_value(self.evaluate(&script)).unwrap()
    }

    pub fn click(&mut self, selector: &str, text: &str) {
        let point = self.point(selector, text, [0.5, 0.5]);
        self.drag(point, point);
    }

    pub fn drag(&mut self, from: [f64; 2], to: [f64; 2]) {
        for (kind, point) in [("mousePressed", from), ("mouseMoved", to), ("mouseReleased", to)] {
            self.0.mouse(kind, point, json!({"button": "left", "clickCount": 1})).unwrap();
        }
    }

    pub fn wheel(&mut self, point: [f64; 2], down: f64) {
        self.0.mouse("mouseWheel", point, json!({"deltaX": 0, "deltaY": down})).unwrap();
    }

    /// The tip that appears.
    pub fn hover(&mut self, point: [f64; 2]) -> String {
        self.0.mouse("mouseMoved", point, json!({})).unwrap();
        self.text("#tip:not([hidden])")
    }

    /// `keys` are separated by blanks.
    pub fn press(&mut self, keys: &str) {
        keys.split(' ').for_each(|key| self.0.press(key).unwrap());
    }

    /// A headless browser shows no list to pick from.
    pub fn choose_metric(&mut self, key: &str) {
        self.evaluate(&format!(
            "metric.value = '{key}'; metric.dispatchEvent(new Event('change'))"
        ));
    }

    /// The seconds at both ends of the timeline.
    pub fn range(&mut self) -> [f64; 2] {
        let text = self.text("#range");
        let mut numbers = text.split(' ').filter_map(|word| word.parse().ok());
        [(); 2].map(|()| numbers.next().unwrap())
    }

    /// Fails if the page has logged anything, or asked for anything but itself.
    pub fn close(self) {
        assert_eq!(self.0.complaints, [""; 0]);
        let requests = &self.0.requests;
        assert!(matches!(&requests[..], [page] if page.starts_with("file://")), "{requests:?}");
    }
}
