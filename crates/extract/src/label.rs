//! Gold labels, with the standard, quasi and multiple shared arguments of the 2017 paper.

use std::str::FromStr;

use anyhow::{Result, ensure};
use tsugi_core::{Configuration, Link, ParseLinkError};

use crate::matching;

/// One labelled shared argument: `n-w`, the quasi `w-d'`, or the multiple `w/n-g`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SharedArgument {
    /// The links that it entails, any one of which finds it.
    pub links: Configuration,
    /// Whether its slots hold closely related entities, so that it may be left out.
    pub quasi: bool,
}

impl SharedArgument {
    /// Its standard shared argument set (table 3), where `None` is φ.
    pub fn standard_set(self) -> impl Iterator<Item = Option<Link>> {
        self.links.links().map(Some).chain(self.quasi.then_some(None))
    }
}

impl FromStr for SharedArgument {
    type Err = ParseLinkError;

    fn from_str(text: &str) -> Result<SharedArgument, ParseLinkError> {
        let error = || ParseLinkError(text.to_owned());
        let plain = text.trim_end_matches(['\'', '’', '′']);
        let (firsts, seconds) = plain.split_once('-').ok_or_else(error)?;
        let links = firsts
            .split('/')
            .flat_map(|first| seconds.split('/').map(move |second| format!("{first}-{second}").parse::<Link>()));
        let links = links.collect::<Result<_, _>>().map_err(|_| error())?;
        Ok(SharedArgument { links, quasi: plain.len() < text.len() })
    }
}

/// The labelled shared arguments of a pair. Empty text and `φ` mean none.
///
/// ```
/// let label: tsugi_extract::Label = "g-g w-d'".parse()?;
/// assert_eq!(label.standard_configurations().len(), 2);
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label(pub Vec<SharedArgument>);

impl Label {
    /// Its standard configuration set (table 4): the product of the standard sets, in order.
    ///
    /// Products that use a slot twice are no configurations. Where a label has only those, as `g-g w-g` does, the
    /// set holds their largest one-to-one parts.
    pub fn standard_configurations(&self) -> Vec<Configuration> {
        let mut products = vec![Configuration::default()];
        for argument in &self.0 {
            let extend = |&product: &Configuration| {
                argument.standard_set().map(move |link| link.map_or(product, |link| product.with(link)))
            };
            products = products.iter().flat_map(extend).collect();
            products.sort_unstable();
            products.dedup();
        }
        products.retain(|&product| matching::is_one_to_one(product));
        if products.is_empty() {
            let entailed = self.entailed().0;
            products.extend(matching::configurations().iter().filter(|part| part.0 & !entailed == 0));
            let most = products.iter().map(|part| part.0.count_ones()).max();
            products.retain(|part| Some(part.0.count_ones()) == most);
        }
        products
    }

    /// Every link that counts as right.
    pub fn entailed(&self) -> Configuration {
        self.0.iter().flat_map(|argument| argument.links.links()).collect()
    }
}

impl FromStr for Label {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Label> {
        let words = text.split_whitespace().filter(|word| !matches!(*word, "φ" | "ϕ"));
        let arguments: Vec<_> = words.map(str::parse).collect::<Result<_, _>>()?;
        ensure!(arguments.len() <= Link::COUNT, "a label has at most {} links", Link::COUNT);
        Ok(Label(arguments))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn standard_set(text: &str) -> Vec<String> {
        let argument: SharedArgument = text.parse().unwrap();
        argument.standard_set().map(|link| link.map_or("φ".into(), |link| link.to_string())).collect()
    }

    fn configurations(text: &str) -> Vec<String> {
        let label: Label = text.parse().unwrap();
        let mut set: Vec<_> = label.standard_configurations().iter().map(ToString::to_string).collect();
        set.sort();
        set
    }

    #[test]
    fn table_3() {
        assert_eq!(standard_set("n-w"), ["n-w"]);
        assert_eq!(standard_set("w-d'"), ["w-d", "φ"]);
        assert_eq!(standard_set("n-n/w"), ["n-w", "n-n"]);
    }

    #[test]
    fn table_4() {
        assert_eq!(configurations("g-g"), ["g-g"]);
        assert_eq!(configurations("g-g w-d'"), ["g-g", "g-g w-d"]);
        assert_eq!(configurations("g-g n-n/w"), ["g-g n-n", "g-g n-w"]);
        assert_eq!(configurations("g-g w-d' n-n/w"), ["g-g n-n", "g-g n-w", "g-g w-d n-n", "g-g w-d n-w"]);
    }

    #[test]
    fn no_slot_is_used_twice() {
        assert_eq!(configurations("g-g w/g-w"), ["g-g w-w"]);
        assert_eq!(configurations("g-g w-g"), ["g-g", "w-g"]);
    }

    #[test]
    fn nothing_and_nonsense() {
        assert_eq!(configurations("φ"), [""]);
        assert!(["g", "g-x", "g-/w", "g-g-g", "g'-g"].iter().all(|text| text.parse::<Label>().is_err()));
    }
}
