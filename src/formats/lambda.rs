//! The events that AWS Lambda gets from API Gateway (v1 and v2), function URLs and load balancers.

use anyhow::{Context, Result};
use itertools::Itertools;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::entry::{Headers, value_of};
use super::{Entry, fields, printed};
use crate::t;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Event {
    http_method: Option<String>,
    path: Option<String>,
    raw_path: Option<String>,
    raw_query_string: Option<String>,
    query_string_parameters: Value,
    multi_value_query_string_parameters: Value,
    headers: Value,
    multi_value_headers: Value,
    cookies: Option<Vec<String>>,
    request_context: Value,
}

/// The request without its body.
pub fn head(event: &printed::Value) -> Result<Entry> {
    let members = event.members().iter().filter(|(key, _)| key != "body").cloned().collect();
    let event = printed::Value { kind: printed::Kind::Map(members), written: b"", cut: false };
    let event: Event = fields::parse(&event.to_json())?;
    let context = &event.request_context;
    let method = event.http_method.as_deref().or(context["http"]["method"].as_str());
    let method = method.with_context(|| t!("format-no-field", name = "httpMethod"))?;
    let mut headers = fullest(&event.multi_value_headers, &event.headers)?;
    if let Some(cookies) = event.cookies.as_ref().filter(|cookies| !cookies.is_empty()) {
        headers.push(("cookie".into(), cookies.join("; ").into()));
    }

    let query = query(&event)?;
    let with_query =
        |path: &str| if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") };
    let path = event.raw_path.as_deref().or(event.path.as_deref()).unwrap_or("/");
    let header = |name| value_of(&headers, name).and_then(|value| str::from_utf8(value).ok());
    // In v1 only the context's path has the stage, which is part of the URL that was signed.
    let url = header("host").or(context["domainName"].as_str()).map(|host| {
        let scheme = header("x-forwarded-proto").unwrap_or("https");
        format!("{scheme}://{host}{}", with_query(context["path"].as_str().unwrap_or(path)))
    });

    let millis = context["timeEpoch"].as_i64().or(context["requestTimeEpoch"].as_i64());
    let arrived = millis.and_then(|millis| Timestamp::from_millisecond(millis).ok());
    let entry = Entry::assemble(method, &with_query(path), headers, Vec::new())?;
    Ok(Entry { url, arrived, ..entry })
}

fn query(event: &Event) -> Result<String> {
    if let Some(raw) = &event.raw_query_string {
        return Ok(raw.clone());
    }
    let pairs =
        fullest(&event.multi_value_query_string_parameters, &event.query_string_parameters)?;
    // A load balancer passes the fields on still encoded; API Gateway decodes them.
    if event.request_context["elb"].is_null() {
        return Ok(fields::encode_form(&pairs));
    }
    let pair = |(name, value): &(_, Vec<u8>)| format!("{name}={}", String::from_utf8_lossy(value));
    Ok(pairs.iter().map(pair).join("&"))
}

/// Every value of `several`, and what only `single` has.
fn fullest(several: &Value, single: &Value) -> Result<Headers> {
    let mut pairs = fields::pairs(several)?;
    let known: foldhash::HashSet<_> = pairs.iter().map(|(name, _)| name.to_lowercase()).collect();
    let single = fields::pairs(single)?.into_iter();
    pairs.extend(single.filter(|(name, _)| !known.contains(&name.to_lowercase())));
    Ok(pairs)
}
