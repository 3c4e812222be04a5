//! Choosing a provider, looking one up, describing one's own, and test key pairs.

mod catalogue;
mod form;
mod key_pair;
mod own;
mod picker;
mod trial;

pub use catalogue::CatalogueDialog;
pub use key_pair::KeyPairOffer;
pub use own::ProviderDialog;
pub use picker::{picker, required_picker};
