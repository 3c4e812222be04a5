//! The public URL in the window. A shell script stands in for the tunnel program.

use crate::bench::Bench;
use crate::harness::Drive;

#[test]
fn a_typed_url_is_checked_and_used() {
    let bench = Bench::default();
    let mut window = bench.window();
    window.click("Get public URL…");
    window.click("A tunnel that I run myself");
    window.fill("URL", "https://192.168.0.7");
    window.wait_for("local, private or reserved");
    window.fill("URL", "http://hooks.example.com");
    window.wait_for("is not https");
    window.fill("URL", "https://hooks.example.com");
    window.click("Use this URL");
    window.wait_for("Give this URL to the provider");
    assert_eq!(bench.engine.status().public_url.unwrap().origin(), "https://hooks.example.com");
    window.click("Stop using this URL");
    window.settle();
    assert_eq!(bench.engine.status().public_url, None);
}

#[cfg(unix)]
mod with_a_program {
    use super::*;

    fn describe(bench: &Bench, executable: &str, script: &str) {
        let folder = bench.folder().join("tunnels");
        std::fs::create_dir_all(&folder).unwrap();
        let script = format!("cd {}; {script}", folder.display());
        let file = format!(
            "name = 'Stand-in'\ninstall = 'https://get.test/'\ncommand = ['{executable}', '-c', '{script}']"
        );
        std::fs::write(folder.join("a.toml"), file).unwrap();
    }

    #[test]
    fn it_starts_only_when_asked_reports_a_new_url_and_stops() {
        let bench = Bench::default();
        let script = "echo $$ > pid; [ -e ran ] || { touch ran; echo https://a.tunnel.dev; \
            until [ -e drop ]; do sleep 0.1; done; exit; }; echo back at https://b.tunnel.dev; sleep 600";
        describe(&bench, "sh", script);
        let file = |name| bench.folder().join("tunnels").join(name);
        let mut window = bench.window();
        window.click("Get public URL…");
        window.click("Stand-in");
        assert!(!file("pid").exists());
        window.click("Start tunnel");
        window.wait_for("Give this URL to the provider");
        std::fs::write(file("drop"), "").unwrap();
        window.wait_for("changed to https://b.tunnel.dev (it was https://a.tunnel.dev)");
        window.wait_for("back at");

        window.click("Stop tunnel");
        window.settle();
        let pid = std::fs::read_to_string(file("pid")).unwrap().trim().parse().unwrap();
        assert!(nix::sys::signal::kill(nix::unistd::Pid::from_raw(pid), None).is_err());
        assert_eq!(bench.engine.status().public_url, None);
    }

    #[test]
    fn a_missing_program_says_where_to_get_it_and_a_failing_one_shows_its_log() {
        let bench = Bench::default();
        describe(&bench, "no-such-tunnel", "");
        let mut window = bench.window();
        window.click("Get public URL…");
        window.click("Stand-in");
        window.wait_for("https://get.test/");
        describe(&bench, "sh", "echo no $((40 + 2)) token; exit 1");
        window.click("Check again");
        window.click("Start tunnel");
        window.wait_for("Its log may say why");
        window.wait_for("no 42 token");
    }
}
