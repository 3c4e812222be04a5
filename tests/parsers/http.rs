//! Raw HTTP, `.http` files and pasted headers.

use hookloupe::formats::ReadOptions;

use crate::{all, body, one, problem, read, read_with};

#[test]
fn the_length_decides_where_a_body_ends() {
    let with = |length: usize, rest: &str| {
        one(format!("POST / HTTP/1.1\r\nContent-Length: {length}\r\n\r\n{rest}"))
    };
    assert_eq!(body(&with(3, "{}\n\n\n")), "{}\n");
    assert_eq!(body(&with(4, "{}\r\n")), "{}\r\n");
    assert_eq!(body(&with(2, "{}\nme@box:~$ ")), "{}");
    assert_eq!(body(&with(9, "###\nGET /")), "###\nGET /");
    let cut = with(10, "{\"a\"");
    assert!(cut.inexact && body(&cut) == "{\"a\"");
}

#[test]
fn the_length_undoes_an_editors_line_ends() {
    let windows = one("POST / HTTP/1.1\r\nContent-Length: 7\r\n\r\n[\n1,\n2]"
        .replace(",\n", ",\r\n")
        .replace("[\n", "[\r\n"));
    assert_eq!((body(&windows), windows.inexact), ("[\n1,\n2]".into(), false));
    let unix = one("POST / HTTP/1.1\nContent-Length: 9\n\n[\n1,\n2]\n");
    assert_eq!((body(&unix), unix.inexact), ("[\r\n1,\r\n2]".into(), false));
}

#[test]
fn without_a_length_only_the_final_line_break_goes() {
    assert_eq!(body(&one("X-A: 1\n\n{} \n")), "{} ");
    assert_eq!(body(&one("X-A: 1\n\n{}\n\n")), "{}\n");
    assert_eq!(body(&one("X-A: 1\r\n\r\n[\r\n]\r\n")), "[\n]");
    assert_eq!(body(&one("X-A: 1\n\n[\r\n]\n")), "[\r\n]");
}

#[test]
fn chunks_are_joined() {
    let entry = one(
        "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{\n\r\n1;a\r\n}\r\n0\r\n\r\n",
    );
    assert_eq!((body(&entry), entry.inexact), ("{\n}".into(), false));
}

#[test]
fn a_wire_head_is_kept_byte_for_byte() {
    let wire = b"POST /a?b=%7e HTTP/1.0\r\nx-A:1 \r\nX-a: \xff\r\nContent-Length: 1\r\n\r\n\xfe";
    assert_eq!(one(wire).request.to_bytes(), wire);
}

#[test]
fn githubs_delivery_page_is_read_and_called_inexact() {
    let page = "Headers\nRequest URL: https://shop.test/hook?a=1\nRequest method: POST\nAccept: */*\n\
        X-GitHub-Event: ping\nX-Hub-Signature-256: sha256=ab\nPayload\n{\n  \"zen\": \"a\"\n}\n";
    for page in [page.to_owned(), page.replace("Request URL: https://shop.test/hook?a=1\n", "")] {
        let entry = one(&page);
        assert_eq!(entry.request.header("x-hub-signature-256").unwrap(), b"sha256=ab");
        assert_eq!((body(&entry), entry.inexact), ("{\n  \"zen\": \"a\"\n}".into(), true));
        assert!(!entry.request.headers().any(|header| header.name.starts_with("Request")));
        assert_eq!(entry.arrived, None);
    }
    assert_eq!(one(page).url.unwrap(), "https://shop.test/hook?a=1");
}

#[test]
fn a_table_of_headers_is_read() {
    let entry = one("content-type\tapplication/json\nx-time\t11:37\n\nRaw Content\n{}");
    assert_eq!(
        (entry.request.header("x-time").unwrap(), body(&entry)),
        (&b"11:37"[..], "{}".into())
    );
}

#[test]
fn a_rest_client_file_has_variables_and_several_requests() {
    let file = "@host = https://shop.test\n@id = evt_1\n\n### First\n# @name a\nPOST {{host}}/a\n  ?x=1\n\
        X-Id: {{id}}\n\n{\"id\":\"{{id}}\"}\n\n###\n\nGET {{host}}/b HTTP/1.1\n\n###\nPOST {{other}}/c\n";
    let [first, second, third] = read(file).unwrap().try_into().unwrap();
    let first = first.unwrap();
    assert_eq!(first.url.as_deref(), Some("https://shop.test/a?x=1"));
    assert_eq!(first.request.header("x-id").unwrap(), b"evt_1");
    assert_eq!(body(&first), r#"{"id":"evt_1"}"#);
    assert_eq!(second.unwrap().request.target(), "/b");
    assert!(third.unwrap_err().to_string().starts_with("Line 17: “{{other}}/c” uses a variable"));
}

#[test]
fn variables_cannot_grow_without_end() {
    assert!(problem("@a = {{a}}{{a}}\nPOST /\n\n{{a}}").contains("without end"));
}

#[test]
fn the_limit_on_variables_counts_the_whole_file() {
    let variables = format!("@a = {}\n@b = {}\n", "x".repeat(1000), "{{a}}".repeat(400));
    let file = variables + &"POST /\n\n{{b}}\n###\n".repeat(20) + "POST /plain\n\n{}";
    let (entries, problems): (Vec<_>, Vec<_>) =
        read(file).unwrap().into_iter().partition(Result::is_ok);
    assert_eq!((entries.len(), problems.len()), (3, 18));
    assert!(problems[0].as_ref().unwrap_err().cause.contains("in all"));
}

#[test]
fn a_curl_command_cannot_name_a_file_without_end() {
    let options = ReadOptions { files: Some(Box::new(|_| Some(Ok(vec![0; 130 << 20])))) };
    let entries = read_with(b"curl http://a.test/ --data-binary @a --data-binary @a", &options);
    assert!(entries.unwrap().remove(0).unwrap_err().cause.contains("256"));
}

#[test]
fn a_body_file_is_read_only_with_leave() {
    let file = b"@id = 7\nPOST /a\n\n< ./body.json\n###\nPOST /b\n\n<@ ./body.json\n";
    let refused = read(file).unwrap().remove(0).unwrap_err();
    assert_eq!(refused.named_file.as_deref(), Some("./body.json"));
    let options = ReadOptions { files: Some(Box::new(|_| Some(Ok(b"{{id}}\r\n".into())))) };
    let [plain, filled] = read_with(file, &options).unwrap().try_into().unwrap();
    assert_eq!(body(&plain.unwrap()), "{{id}}\r\n");
    assert_eq!(body(&filled.unwrap()), "7\r\n");
}

#[test]
fn requests_may_follow_each_other_directly() {
    let entries = all("POST /a HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}GET /b HTTP/1.1\r\n\r\n");
    assert_eq!(
        entries.iter().map(|entry| entry.request.target()).collect::<Vec<_>>(),
        ["/a", "/b"]
    );
}

#[test]
fn changed_pastes_never_panic_or_hang() {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/reports");
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let files =
        files.filter(|file| file.file_type().is_file() && !file.path().ends_with("paste.jsonl"));
    let seeds: Vec<_> = files.map(|file| std::fs::read(file.path()).unwrap()).collect();
    let pieces = [
        "",
        "\n",
        "\r\n",
        "\n```\n",
        "'",
        "\"",
        "`",
        "\\",
        "\\u",
        "{",
        "}",
        "[",
        "]",
        "(",
        ")",
        "<",
        ":",
        "=",
        "=>",
        ",",
        " ",
        "...",
        "З",
        "\nBody:",
        "\nPOST /\n",
        "\n###\n",
        "99999999999999999999",
    ];
    let changes =
        proptest::collection::vec((any::<Index>(), 0..40_usize, select(pieces.to_vec())), 1..5);
    let mut runner = proptest::test_runner::TestRunner::new(crate::seeded(600));
    let run = runner.run(&(select(seeds), changes), |(mut input, changes)| {
        for (at, removed, piece) in changes {
            let at = at.index(input.len() + 1);
            input.splice(at..input.len().min(at + removed * removed / 40), piece.bytes());
        }
        // Whatever it is, the user gets a request or a reason.
        prop_assert!(
            read(&input).map_or_else(|cause| !cause.to_string().is_empty(), |all| !all.is_empty())
        );
        Ok(())
    });
    run.unwrap();
}
