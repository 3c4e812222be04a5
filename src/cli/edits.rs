//! `--set`, `--add` and `--unset`, which apply in the order that they are given.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, Error, FromArgMatches};
use itertools::Itertools;

use crate::body::edit::FieldEdit;

#[derive(Clone, Default)]
pub struct Edits(pub Vec<FieldEdit>);

type Reader = fn(&str) -> anyhow::Result<FieldEdit>;

const OPTIONS: [(&str, &str, Reader, &str); 3] = [
    ("set", "EDIT", str::parse, "Change one body field: PATH=TEXT or PATH:=JSON"),
    ("add", "EDIT", FieldEdit::adding, "Like --set, but make the field if it is not there"),
    ("unset", "PATH", FieldEdit::unsetting, "Remove one body field"),
];

impl Args for Edits {
    fn augment_args(command: Command) -> Command {
        command.args(OPTIONS.map(|(name, value, reader, help)| {
            let option = Arg::new(name).long(name).value_name(value).help(help);
            option.action(ArgAction::Append).value_parser(reader)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Edits {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let placed = OPTIONS.iter().flat_map(|(name, ..)| {
            let positions = matches.indices_of(name).into_iter().flatten();
            positions.zip(matches.get_many::<FieldEdit>(name).into_iter().flatten())
        });
        let in_order = placed.sorted_by_key(|(position, _)| *position);
        Ok(Self(in_order.map(|(_, edit)| edit.clone()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
