//! `judge listen`, with this test standing in for the browser.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::json;

use crate::support::{Background, Desk, SUM, skip};

fn listen(desk: &Desk, options: &str) -> (Background, u16) {
    let listener =
        desk.write("templates/mine.sh", SUM).start(&format!("listen --port 0 {options}"));
    desk.hear("Ctrl-C", 1);
    let port = desk
        .read(".log")
        .split("localhost:")
        .nth(1)
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    (listener, port)
}

/// The status of the reply.
fn send(host: &str, port: u16, request: &str) -> String {
    let mut stream = TcpStream::connect((host, port)).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    std::io::read_to_string(stream.take(12)).unwrap()[9..].to_owned()
}

fn post(name: &str, batch_size: usize, headers: &str) -> String {
    let task = json!({"name": name, "url": format!("https://judge.example/{batch_size}"), "timeLimit": 1500, "memoryLimit": 128,
                      "tests": [{"input": "1 2\n", "output": "3\n"}], "batch": {"id": "one", "size": batch_size}}).to_string();
    format!(
        "POST / HTTP/1.1\r\nHost: localhost\r\n{headers}Content-Length: {}\r\n\r\n{task}",
        task.len()
    )
}

#[test]
fn a_contest_arrives_over_either_address_and_can_be_judged() {
    let desk = Desk::new();
    let (mut listener, port) = listen(&desk, "--once");
    let has_ipv6 = TcpListener::bind("[::1]:0").is_ok();
    if !has_ipv6 {
        skip("this machine has no IPv6 loopback");
    }
    assert_eq!(
        send("127.0.0.1", port, &post("A. \"Sum\"", 2, "Origin: chrome-extension://abc\r\n")),
        "200"
    );
    assert_eq!(
        send(
            if has_ipv6 { "::1" } else { "127.0.0.1" },
            port,
            &post("../../Б. Сумма\u{1b}", 2, "")
        ),
        "200"
    );
    assert!(listener.0.wait().unwrap().success());
    let ran = desk.run("all").exits(0).says("A. \"Sum\" · 1 case · 1.5 s · 128 MiB");
    assert_eq!(ran.column("problem"), "a-sum б-сумма");
}

#[test]
fn nothing_is_overwritten_and_strangers_are_refused() {
    let desk = Desk::new();
    let (_listener, port) = listen(&desk, "");
    let status = |request: &str| send("127.0.0.1", port, request);
    assert_eq!(status(&post("A", 1, "")), "200");
    desk.hear("solution.sh", 1);
    desk.write("problems/a/solution.sh", "mine").write("testdata/a/sample-1.ans", "mine too");
    assert_eq!(status(&post("A", 1, "")), "200");
    desk.hear("was kept", 1);
    assert_eq!(
        [desk.read("problems/a/solution.sh"), desk.read("testdata/a/sample-1.ans")],
        ["mine", "mine too"]
    );
    assert_eq!(status(&post("A", 3, "")), "200");
    desk.hear("problems/a-2/solution.sh", 1);

    assert_eq!(status(&post("Page", 1, "Origin: https://page.example\r\n")), "403");
    assert_eq!(status(&post("Page", 1, "origin: null\r\n")), "403");
    assert_eq!(status("POST / HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n"), "413");
    assert_eq!(status("POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}"), "400");
    assert_eq!(status("GET / HTTP/1.1\r\n\r\n"), "405");
    desk.hear("refused", 5);
    assert!(!desk.path("problems/page").exists());
    desk.judge(&format!("listen --port {port}")).exits(2).says("--port");
}
