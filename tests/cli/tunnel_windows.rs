//! `listen --tunnel-command` on Windows, with a batch file that stands in for the program.
#![cfg(windows)]

use std::net::TcpStream;

use crate::support::{Home, Listening, eventually};

#[test]
fn a_tunnel_and_its_children_end_when_we_are_killed() {
    let home = Home::default();
    // The child is a second receiver, whose port shows that it lives.
    let script =
        "@echo https://a.tunnel.test\r\n@\"%CHILD%\" listen --port 0 --data-dir other 2> child\r\n";
    home.file("мои программы/shim.cmd", script);
    let mut command = home.command(r#"listen --port 0 --tunnel-command '"мои программы\shim"'"#);
    let receiver = Listening::start(command.env("CHILD", env!("CARGO_BIN_EXE_hookloupe")));
    receiver.await_output("Public URL: https://a.tunnel.test\n");
    let address = eventually("the child", || {
        let printed = std::fs::read_to_string(home.path().join("child")).ok()?;
        Some(printed.split_once('\n')?.0.split_once("http://")?.1.to_owned())
    });
    assert!(TcpStream::connect(&address).is_ok());
    drop(receiver);
    eventually("its end", || TcpStream::connect(&address).err());
}
