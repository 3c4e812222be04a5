//! A provider's file, put into words.

use itertools::Itertools;

use crate::provider::{Amount, DeliveryRules, Place, Provider, Scheme, Source, TimePlace};
use crate::signing::coverage;
use crate::t;
use crate::text::{self, duration};

/// Each line's name and value: the main scheme, its variants in brief, and how it delivers.
pub fn provider_facts(provider: &Provider) -> Vec<(String, String)> {
    let scheme = &provider.scheme;
    let params = provider.params.iter().map(|(name, help)| (name.clone(), Some(help.clone())));
    let variants = provider.variants.iter().map(|variant| {
        let parts = [variant.label(), signed_text(variant), signature(variant)];
        let mut line = parts.iter().filter(|part| !part.is_empty()).join(" · ");
        let covered = coverage(provider, variant, None);
        if covered != coverage(provider, scheme, None) {
            line = format!("{line}\n{covered}");
        }
        (t!("fact-variant"), Some(line))
    });
    let scheme_lines = [
        (t!("fact-algorithm"), Some(scheme.label())),
        (t!("fact-signed"), Some(signed_text(scheme))),
        (t!("fact-signature"), Some(signature(scheme))),
        (t!("fact-timestamp"), timestamp(scheme)),
        (t!("fact-covers"), Some(coverage(provider, scheme, None).to_string())),
    ];
    let other_lines = [
        (t!("fact-id"), event_id(provider)),
        (t!("fact-order"), Some(provider.event.order.iter().map(Place::name).unique().join(", "))),
        (t!("fact-amount"), Some(provider.event.amount.iter().map(Amount::phrase).join("\n"))),
        (t!("fact-success"), Some(success(&provider.delivery))),
        (t!("fact-timeout"), Some(timeout(provider))),
        (t!("fact-retries"), Some(retries(&provider.delivery))),
        (t!("fact-samples"), Some(provider.sample_types().join(", "))),
        (t!("fact-note"), provider.note.clone()),
        (t!("fact-docs"), provider.docs.clone()),
    ];
    let first_lines = [
        (t!("fact-aliases"), Some(provider.aliases.join(", "))),
        (t!("fact-source"), provider.source.map(source)),
        (t!("fact-secret"), provider.secret_help.clone()),
    ];
    let all = first_lines.into_iter().chain(params).chain(scheme_lines).chain(variants);
    let given = all.chain(other_lines).filter_map(|(name, value)| Some((name, value?)));
    given.filter(|(_, value)| !value.is_empty()).collect()
}

fn source(source: Source) -> String {
    match source {
        Source::Sdk => t!("fact-source-sdk"),
        Source::Docs => t!("fact-source-docs"),
        Source::SecondHand => t!("fact-source-second-hand"),
    }
}

fn success(rules: &DeliveryRules) -> String {
    let statuses = match &rules.success {
        Some(statuses) => statuses.iter().join(", "),
        None => t!("fact-success-not-known"),
    };
    let rule = match rules.reply.as_deref() {
        _ if !rules.accepts.is_empty() => {
            t!("fact-success-accepts", statuses = statuses, rule = rules.accepts.iter().join("; "))
        }
        None => statuses,
        Some("") => t!("fact-success-empty", statuses = statuses),
        Some(body) => t!("fact-success-body", statuses = statuses, body = body),
    };
    if rules.reply_type.is_some() { t!("fact-success-typed", rule = rule) } else { rule }
}

fn timeout(provider: &Provider) -> String {
    let limit = duration(provider.timeout());
    if provider.delivery.timeout.is_some() {
        return limit;
    }
    t!("fact-timeout-not-known", limit = limit)
}

fn retries(rules: &DeliveryRules) -> String {
    match rules.retries.as_deref() {
        None => t!("fact-not-known"),
        Some([]) => t!("fact-never-retries"),
        Some(gaps) => text::gaps(gaps),
    }
}

fn signed_text(scheme: &Scheme) -> String {
    scheme.signed.to_string().replace('\n', "\\n")
}

/// As in `Webhook-Signature: v1=<hex>`.
fn signature(scheme: &Scheme) -> String {
    let places = scheme.signature.iter().map(Place::name).join(", ");
    match scheme.jwt() {
        _ if scheme.is_unsigned() => String::new(),
        Some(_) => format!("{places}: {}<JWT>", scheme.prefix),
        None => format!("{places}: {}<{}>", scheme.prefix, scheme.encoding),
    }
}

fn timestamp(scheme: &Scheme) -> Option<String> {
    let rule = scheme.timestamp.as_ref()?;
    let place = match &rule.place {
        TimePlace::At(place) => place.name(),
        TimePlace::Entry(label) => format!("{label}…"),
    };
    let place = rule.claim.clone().unwrap_or(place);
    if rule.lifetime.is_some() {
        return Some(t!("fact-until-expiry", place = place));
    }
    let line = format!("{place} <{}> ± {}", rule.format, duration(rule.tolerance()));
    Some(if scheme.assumes_tolerance() { t!("fact-tolerance-assumed", rule = line) } else { line })
}

fn event_id(provider: &Provider) -> Option<String> {
    let places = provider.event.id.iter().chain(provider.event.id_copies.iter()).unique();
    let described = places.map(|place| {
        if provider.schemes().any(|scheme| scheme.covers(place)) {
            t!("fact-id-signed", place = place.name())
        } else {
            t!("fact-id-unsigned", place = place.name())
        }
    });
    let id = described.reduce(|all, next| format!("{all}, {next}"))?;
    let others = provider.event.id_with.iter().map(Place::name).join(", ");
    Some(if others.is_empty() { id } else { t!("fact-id-with", id = id, others = others) })
}
