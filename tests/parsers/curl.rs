//! cURL commands as browsers, Postman and webhook.site write them.

use crate::{all, body, one, problem, read};

#[track_caller]
fn sends(command: &str, expected: &str) {
    assert_eq!(body(&one(command)), expected, "{command}");
}

#[test]
fn bash_quotes_are_undone() {
    sends(
        r#"curl 'http://a.test' --data-raw $'a\r\n\u0021\'\\\xd0\x97\ud83d\ude00'"#,
        "a\r\n!'\\З😀",
    );
    sends(
        "curl --location 'http://a.test' \\\n--data '{\n  \"a\": \"it'\\''s\"\n}'",
        "{\n  \"a\": \"it's\"\n}",
    );
    sends(r#"curl http://a.test -d "{\"a\":\"\$5 \n\"}" | jq ."#, r#"{"a":"$5 \n"}"#);
    sends("curl http://a.test --data-binary @- <<'END'\n{}\nEND\n", "{}\n");
    sends("echo -n '{}' | curl -sSd@- http://a.test", "{}");
}

#[test]
fn cmd_quotes_are_undone() {
    let expected = r#"{"a":"5% & \/"}"#;
    sends(r#"curl ^"http://a.test^" --data-raw ^"^{^\^"a^\^":^\^"5^% ^& ^\^\/^\^"^}^""#, expected);
    sends(r#"curl ^"http://a.test^" --data-raw ^"^{^\^"a^\^":^\^"5^% & ^\^\/^\^"^}^""#, expected);
    sends(r#"curl "http://a.test" --data-raw "^{^\^"a^\^":^\^"5^% ^& ^\^\/^\^"^}""#, expected);
    sends(r#"curl "http://a.test" --data-raw "{""a"":""5"%" & \\/""}" --compressed"#, expected);
    sends("curl --location \"http://a.test\" ^\r\n--data \"{\\\"a\\\":1}\"", r#"{"a":1}"#);
}

#[test]
fn what_cmd_loses_is_called_inexact() {
    let lines = one("curl ^\"http://a.test^\" ^\r\n  --data-raw ^\"^[^\r\n\r\n^]^\"");
    assert_eq!((body(&lines), lines.inexact), ("[\n]".into(), true));
    assert!(one(r#"curl ^"http://a.test^" --data-raw ^"name=     ^""#).inexact);
    assert!(!one(r#"curl ^"http://a.test^" -H ^"A: b^" --data-raw ^"name=a^""#).inexact);
}

#[test]
fn webhook_sites_unescaped_body_is_read_literally() {
    for json in
        [r#"{"a":"\"b\"\n"}"#, r#"{"a":"it's \u0417"}"#, r#"{"a":"'b' 'c'"}"#, r#"["\u0417"]"#]
    {
        sends(&format!("curl -X 'POST' 'http://a.test' -H 'a: b' -d $'{json}'\n"), json);
    }
    sends(r"curl http://a.test -H 'content-length: 4' -d $'a\nb'", r"a\nb");
    sends(r"curl http://a.test -H 'content-length: 3' -d $'a\nb'", "a\nb");
    sends(r#"curl http://a.test --data-raw $'["\u0021"]'"#, r#"["!"]"#);
    sends(r#"curl http://a.test -d $'["\\u0417"]'"#, r#"["\u0417"]"#);
}

#[test]
fn options_shape_the_request_as_in_curl() {
    let entry = one(
        "curl -m 5 -XPUT -u a:b -H 'Empty;' -H 'Gone:' --url a.test/p?q=1 -d a=1 --data-urlencode 'b=c d'",
    );
    let head = "PUT /p?q=1 HTTP/1.1\r\nHost: a.test\r\nAuthorization: Basic YTpi\r\nEmpty: \r\n\
        Content-Type: application/x-www-form-urlencoded\r\n\r\na=1&b=c+d";
    assert_eq!(String::from_utf8(entry.request.to_bytes()).unwrap(), head);
    assert_eq!(one("curl -G http://a.test -d a=1").request.target(), "/?a=1");
    assert_eq!(
        one("curl http://a.test --json {}").request.header("content-type").unwrap(),
        b"application/json"
    );
}

#[test]
fn nothing_is_run_and_no_file_is_read() {
    let kept = one(r#"curl http://a.test -d "$(id) `id` $HOME""#);
    assert_eq!((body(&kept), kept.inexact), ("$(id) `id` $HOME".into(), true));
    for command in [
        "-d @own.json",
        "--data-binary @own.json",
        "-H @own.json",
        "-T own.json",
        "-d @- < own.json",
    ] {
        let refused = read(format!("curl http://a.test {command}")).unwrap().remove(0).unwrap_err();
        assert_eq!(refused.named_file.as_deref(), Some("own.json"), "{command}");
    }
    sends("curl http://a.test --data-raw @own.json", "@own.json");
}

#[test]
fn a_broken_command_costs_no_other() {
    assert_eq!(
        all("curl http://a.test/1 ;\ncurl http://a.test/2\n\ncurl http://a.test/3").len(),
        3
    );
    assert_eq!(all("curl http://a.test/1; curl http://a.test/2 && curl http://a.test/3").len(), 3);
    let [broken, good] =
        read("\ncurl -F a=1 http://a.test\ncurl http://a.test").unwrap().try_into().unwrap();
    assert!(broken.unwrap_err().to_string().starts_with("Line 2: With --form") && good.is_ok());
    assert!(problem("curl http://a.test -d '{").contains("never closed"));
}
