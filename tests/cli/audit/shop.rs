//! A SnapEX handler written from the guide, which can be given one fault.

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use parking_lot::Mutex;

use crate::support::{Answer, App, Home, Message, SECRET, snapex};

/// Prints how many orders a shop in this home has released.
pub const COUNT: &str = if cfg!(windows) {
    r#"--count-command 'find /c /v "" < orders'"#
} else {
    "--count-command 'wc -l < orders'"
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    None,
    /// Sound, but slow to act, with two rows for each order.
    Queue,
    Reprints,
    ExactHeaderCase,
    SignatureOptional,
    /// Any signature of the right shape will do.
    ShapeOnly,
    /// It refuses another secret, but takes a body that differs in its amount.
    AmountUnchecked,
    ThrowsOnLength,
    AcceptsPrefix,
    NoPastLimit,
    NoFutureLimit,
    NanIsFresh,
    RefusesRepeats,
    RefusesUnknownTypes,
    RemembersSignatures,
    Races,
    TrustsIdHeader,
    ActsBeforeCheckingTime,
    /// It also takes any time in the future.
    ActsBeforeAnyCheck,
    CreditsEveryCopy,
    /// It takes its first delivery at once, and credits a repeat too, but later.
    CreditsRepeatsLate,
    /// Through a queue.
    ReleasesOnPartPayment,
}

struct Shop {
    fault: Fault,
    seen: Mutex<HashSet<String>>,
    orders: PathBuf,
}

pub fn open(home: &Home, fault: Fault) -> App {
    let shop = Shop { fault, seen: Mutex::default(), orders: home.file("orders", "") };
    App::new(move |request| Answer::Status(shop.handle(request).unwrap_or_else(|status| status)))
}

fn require(holds: bool, otherwise: u16) -> Result<(), u16> {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl Shop {
    fn handle(&self, request: &Message) -> Result<u16, u16> {
        let fault = self.fault;
        let is_capitalised = String::from_utf8_lossy(&request.head).contains("Webhook-Signature");
        require(is_capitalised || fault != Fault::ExactHeaderCase, 400)?;
        let time = request.header("webhook-timestamp").ok_or(400u16)?;
        let signed = self.check_signature(request, &time);
        if signed.is_err() && fault == Fault::ActsBeforeAnyCheck {
            self.release();
        }
        signed?;
        let is_fresh = match time.parse::<i64>().map(|time| snapex::now() - time) {
            Ok(-300..=300) => true,
            Ok(301..) => fault == Fault::NoPastLimit,
            Ok(_) => matches!(fault, Fault::NoFutureLimit | Fault::ActsBeforeAnyCheck),
            Err(_) => fault == Fault::NanIsFresh,
        };
        if !is_fresh && fault == Fault::ActsBeforeCheckingTime {
            self.release();
        }
        require(is_fresh, 400)?;

        let event = request.json();
        let kind = event["type"].as_str().unwrap();
        require(kind.starts_with("invoice.") || fault != Fault::RefusesUnknownTypes, 422)?;
        let id = match fault {
            Fault::TrustsIdHeader => request.header("webhook-id").unwrap(),
            Fault::RemembersSignatures => request.header("webhook-signature").unwrap(),
            _ => event["id"].to_string(),
        };
        let was_unseen = !self.seen.lock().contains(&id);
        if fault == Fault::Races {
            std::thread::sleep(Duration::from_millis(300));
        }
        let is_new = self.seen.lock().insert(id)
            || (fault == Fault::Races && was_unseen)
            || fault == Fault::CreditsEveryCopy;
        require(is_new || fault != Fault::RefusesRepeats, 409)?;
        if !is_new && fault == Fault::CreditsRepeatsLate {
            self.release_after(Duration::from_millis(1_500), b"order\n");
        }
        let is_part = kind == "invoice.partially_paid" && fault == Fault::ReleasesOnPartPayment;
        if is_new && (kind == "invoice.paid" || is_part) {
            self.release();
        }
        Ok(200)
    }

    fn check_signature(&self, request: &Message, time: &str) -> Result<(), u16> {
        let Some(given) = request.header("webhook-signature") else {
            return require(self.fault == Fault::SignatureOptional, 401);
        };
        let body = match self.fault {
            Fault::Reprints => request.json().to_string(),
            Fault::AmountUnchecked => request.text().replace("\"99.90\"", "\"49.90\""),
            _ => request.text(),
        };
        let right = format!("v1={}", snapex::digest(SECRET, time, body.as_bytes()));
        require(given.len() == right.len() || self.fault != Fault::ThrowsOnLength, 500)?;
        let is_shaped = given.len() == right.len() && hex::decode(&given[3..]).is_ok();
        match self.fault {
            Fault::ShapeOnly => require(is_shaped, 401),
            Fault::AcceptsPrefix => require(right.starts_with(&given), 401),
            _ => require(given == right, 401),
        }
    }

    fn release(&self) {
        if matches!(self.fault, Fault::Queue | Fault::ReleasesOnPartPayment) {
            return self.release_after(Duration::from_millis(700), b"order\nreceipt\n");
        }
        self.log().write_all(b"order\n").unwrap();
    }

    fn release_after(&self, delay: Duration, lines: &'static [u8]) {
        let mut log = self.log();
        std::thread::spawn(move || {
            std::thread::sleep(delay);
            log.write_all(lines).unwrap();
        });
    }

    fn log(&self) -> std::fs::File {
        std::fs::OpenOptions::new().create(true).append(true).open(&self.orders).unwrap()
    }
}
