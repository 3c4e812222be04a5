//! What can be said about stored requests.

mod arrivals;
mod compare;
mod diagnose;
mod explanation;
mod forecast;
mod quick_fix;
mod remark;
mod repeat;
mod sent;
mod signed;
mod story;
mod timeline;

pub use arrivals::ArrivalCounts;
pub use compare::{Comparison, Difference, Item, Side};
pub use explanation::{Explanation, Inspection, Statement, Verdicts, age_text};
pub use forecast::Forecast;
pub use quick_fix::FixedEndpoint;
pub use remark::{ProviderOffer, Remark};
pub(crate) use repeat::later_reissue;
pub use signed::Signed;
pub use story::{Episode, EpisodeKind, Story};
pub use timeline::{TIMELINE_LIMIT, Timeline, TimelineEntry, Timing};
