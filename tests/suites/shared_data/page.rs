//! Every view of the page, for experiments that Score-P and Scalasca wrote.

use scorep_tests::project::succeed;
use scorep_tests::{command, shared_data};
use xtask::browser::Browser;

/// Each with the number of views that it has no data for.
const SAMPLES: &[(&str, usize)] = &[
    ("cubex/cuda-8.0dev.cubex", 3),
    ("cubex/mpi-big-endian-1.4.cubex", 3),
    ("cubex/scalasca-summary.cubex", 3),
    ("cubex/value-types.cubex", 3),
    ("otf2/hip-metrics-9.0", 2),
    ("otf2/hybrid-7.0", 1),
];

#[test]
fn every_view_opens_without_an_error() {
    let Some(samples) = shared_data("samples") else { return };
    let directory = tempfile::tempdir().unwrap();
    let (page, mut browser) = (directory.path().join("page.html"), Browser::start().unwrap());
    for &(sample, lacking) in SAMPLES {
        succeed(command("scorep-report").arg(samples.join(sample)).arg("--html").arg(&page));
        browser.open(&page, "").unwrap();
        let texts = ["1", "2", "3", "4", "5", "6", "7"].map(|key| {
            browser.press(key).unwrap();
            browser.evaluate("document.querySelector('main').innerText").unwrap().to_string()
        });
        assert_eq!(texts.iter().filter(|it| it.contains("Nothing to show")).count(), lacking);
        assert!(!texts.iter().any(|it| it.contains("NaN") || it.contains("undefined")), "{sample}");
        assert_eq!(browser.complaints, [""; 0], "{sample}");
    }
}
