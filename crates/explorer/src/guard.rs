//! What every request must pass, and what every response says.

use std::{net::IpAddr, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{HeaderName, HeaderValue, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};

use crate::failure::Failure;

pub const LONGEST_BODY: usize = 64 << 10;
const LONGEST_ADDRESS: usize = 8 << 10;

const HEADERS: [(HeaderName, &str); 5] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    // Tomorrow the same address may serve another knowledge base.
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

/// The hosts that a request may name. Another site can point its own name at this address, and so read the answers as
/// if they were its own, but it cannot change the name that the browser sends.
pub struct Hosts {
    listening: IpAddr,
    names: Vec<String>,
}

impl Hosts {
    pub fn new(listening: IpAddr, names: &[String]) -> Hosts {
        Hosts { listening, names: names.iter().cloned().chain(["localhost".to_owned()]).collect() }
    }

    fn allow(&self, header: &str) -> bool {
        let Some(authority) = header.parse::<Authority>().ok().filter(|_| !header.contains('@')) else {
            return false;
        };
        match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) if address.is_loopback() || !self.listening.is_loopback() => true,
            _ => self.names.iter().any(|name| name.eq_ignore_ascii_case(authority.host())),
        }
    }

    fn check(&self, request: &Request) -> Result<(), Failure> {
        let text = |name| request.headers().get(name).and_then(|value| value.to_str().ok());
        let refuse = |status, reason: &str| Err(Failure(status, reason.to_owned()));
        if !text(header::HOST).is_some_and(|host| self.allow(host)) {
            refuse(StatusCode::FORBIDDEN, "this host name is not served: `tsugi serve --allow-host NAME` adds one")
        } else if request.uri().path_and_query().is_some_and(|path| path.as_str().len() > LONGEST_ADDRESS) {
            refuse(StatusCode::URI_TOO_LONG, "the address is longer than the limit of 8 KiB")
        } else if text(header::CONTENT_LENGTH).and_then(|length| length.parse::<usize>().ok()) > Some(LONGEST_BODY) {
            refuse(StatusCode::PAYLOAD_TOO_LARGE, "the request is longer than the limit of 64 KiB")
        } else {
            Ok(())
        }
    }
}

pub async fn guard(State(hosts): State<Arc<Hosts>>, request: Request, next: Next) -> Response {
    let mut response = match hosts.check(&request) {
        Ok(()) => next.run(request).await,
        Err(failure) => failure.into_response(),
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_its_own_names_are_served() {
        let hosts = Hosts::new([127, 0, 0, 1].into(), &["desk.test".into()]);
        for host in ["localhost", "LOCALHOST:80", "127.0.0.1:8421", "[::1]:8421", "desk.test:8421"] {
            assert!(hosts.allow(host), "{host}");
        }
        for host in
            ["", "other.test", "localhost.other.test", "127.0.0.1.other.test", "other.test@localhost", "192.0.2.1"]
        {
            assert!(!hosts.allow(host), "{host}");
        }
    }

    #[test]
    fn a_public_server_is_reached_by_any_number_but_by_no_other_name() {
        let hosts = Hosts::new([0, 0, 0, 0].into(), &[]);
        assert!(hosts.allow("192.0.2.1:8421") && !hosts.allow("other.test:8421"));
    }
}
