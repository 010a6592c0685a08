//! Which proxy a request takes, by the rules under ENVIRONMENT in curl's manual.

use std::fmt;
use std::net::IpAddr;

use ipnet::IpNet;
use ureq::Proxy;
use url::{Host, Position, Url};

use crate::{Address, Error, redact};

/// `HTTP_PROXY` is left out because a CGI server sets it from a request's `Proxy` header.
const FOR_HTTP: &[&str] = &["http_proxy", "all_proxy", "ALL_PROXY"];
const FOR_HTTPS: &[&str] = &["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"];
const EXCEPTIONS: &[&str] = &["no_proxy", "NO_PROXY"];

const DEFAULT_PORT: u16 = 1080;
const HTTPS_PORT: u16 = 443;

/// The proxy for each scheme, and the hosts that need none. The default has no proxy.
#[derive(Clone, Debug, Default)]
pub struct Proxies {
    http: Option<Setting>,
    https: Option<Setting>,
    exceptions: String,
}

/// It is parsed when a request needs it, so that a bad one stops no other request.
#[derive(Clone)]
struct Setting {
    variable: &'static str,
    value: String,
}

impl Proxies {
    /// From the process's environment variables, which the crate's guide lists.
    pub fn from_env() -> Self {
        Self::from_variables(|name| Some(std::env::var_os(name)?.to_string_lossy().into_owned()))
    }

    /// From the values that `lookup` gives for the same variables.
    pub fn from_variables(lookup: impl Fn(&str) -> Option<String>) -> Self {
        let first = |variables: &[&'static str]| {
            variables.iter().find_map(|&variable| {
                let value = lookup(variable)?.trim().to_owned();
                (!value.is_empty()).then_some(Setting { variable, value })
            })
        };
        Self {
            http: first(FOR_HTTP),
            https: first(FOR_HTTPS),
            exceptions: first(EXCEPTIONS).map_or_else(String::new, |list| list.value),
        }
    }

    /// The proxy for `address` with the variable that names it, or `None` to connect directly.
    pub(crate) fn choose(&self, address: &Address) -> Result<Option<(Proxy, &'static str)>, Error> {
        let setting = match address.0.scheme() {
            "https" => &self.https,
            _ => &self.http,
        };
        let is_direct = address.0.host().is_some_and(|host| self.is_direct(&host));
        let Some(Setting { variable, value }) = setting.as_ref().filter(|_| !is_direct) else {
            return Ok(None);
        };
        let proxy = parse(value).ok_or_else(|| Error::Proxy {
            variable,
            value: redact(value),
        })?;
        Ok(Some((proxy, variable)))
    }

    fn is_direct(&self, host: &Host<&str>) -> bool {
        let list = self.exceptions.split([',', ' ', '\t']);
        // A proxy's loopback is another machine's.
        let is_loopback = match *host {
            Host::Domain(name) => name.trim_end_matches('.') == "localhost",
            Host::Ipv4(ip) => ip.is_loopback(),
            Host::Ipv6(ip) => ip.to_canonical().is_loopback(),
        };
        is_loopback || list.into_iter().any(|exception| covers(exception, host))
    }
}

fn covers(exception: &str, host: &Host<&str>) -> bool {
    let covers_ip = |ip: IpAddr| match exception.parse::<IpNet>() {
        Ok(network) => network.contains(&ip),
        Err(_) => exception.trim_matches(['[', ']']).parse() == Ok(ip),
    };
    match *host {
        _ if exception == "*" => true,
        Host::Ipv4(ip) => covers_ip(ip.into()),
        Host::Ipv6(ip) => covers_ip(ip.into()),
        Host::Domain(name) => {
            let domain = exception.strip_prefix("*.").unwrap_or(exception);
            let domain = domain.trim_matches('.').to_lowercase();
            let before = name.trim_end_matches('.').strip_suffix(&domain);
            before.is_some_and(|before| before.is_empty() || before.ends_with('.'))
        }
    }
}

fn parse(value: &str) -> Option<Proxy> {
    let (scheme, rest) = value.split_once("://").unwrap_or(("http", value));
    let scheme = scheme.to_lowercase();
    // Under a scheme that `Url` knows, it would drop a port of 80 as the default.
    let url = Url::parse(&format!("proxy://{rest}")).ok()?;
    // An `@` this late ends a password with a bare `/`, and what was read as the host is the user.
    if url.host().is_none() || url[Position::BeforePath..].contains('@') {
        return None;
    }
    let (scheme, default_port) = match scheme.as_str() {
        "https" => ("https", HTTPS_PORT),
        "socks" => ("socks4", DEFAULT_PORT),
        other => (other, DEFAULT_PORT),
    };
    let login_and_host = &url[Position::BeforeUsername..Position::AfterHost];
    let port = url.port().unwrap_or(default_port);
    Proxy::new(&format!("{scheme}://{login_and_host}:{port}")).ok()
}

impl fmt::Debug for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}={}", self.variable, redact(&self.value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `variables` is `NAME=value;NAME=value`. Nothing connects.
    #[track_caller]
    fn check(variables: &str, address: &str, expected: &str) {
        let proxies = Proxies::from_variables(|name| {
            let mut pairs = variables.split(';').filter_map(|pair| pair.split_once('='));
            Some(pairs.find(|(known, _)| *known == name)?.1.to_owned())
        });
        let route = match proxies.choose(&address.parse().unwrap()) {
            Ok(None) => "direct".to_owned(),
            Ok(Some((proxy, _))) => {
                format!("{} {}:{}", proxy.protocol(), proxy.host(), proxy.port())
            }
            Err(error) => {
                assert!(!format!("{error} {error:?}").contains("cret"), "{error}");
                "error".to_owned()
            }
        };
        assert_eq!(route, expected, "{variables} {address}");
        assert!(!format!("{proxies:?}").contains("cret"), "{proxies:?}");
    }

    #[test]
    fn the_scheme_chooses_the_variable() {
        for (variables, for_http, for_https) in [
            ("", "direct", "direct"),
            ("HTTPS_PROXY=a:1", "direct", "HTTP a:1"),
            ("http_proxy=a:1", "HTTP a:1", "direct"),
            ("HTTP_PROXY=a:1", "direct", "direct"),
            ("ALL_PROXY=a:1", "HTTP a:1", "HTTP a:1"),
            ("ALL_PROXY=a:1;all_proxy=b:2", "HTTP b:2", "HTTP b:2"),
            ("ALL_PROXY=a:1;HTTPS_PROXY=b:2", "HTTP a:1", "HTTP b:2"),
            ("HTTPS_PROXY=a:1;https_proxy=b:2", "direct", "HTTP b:2"),
            ("https_proxy=;ALL_PROXY=a:1", "HTTP a:1", "HTTP a:1"),
            ("https_proxy=ftp://b;ALL_PROXY=a:1", "HTTP a:1", "error"),
            (
                "all_proxy=a:1;no_proxy=x;NO_PROXY=*",
                "HTTP a:1",
                "HTTP a:1",
            ),
        ] {
            check(variables, "http://lm.example", for_http);
            check(variables, "https://lm.example", for_https);
        }
    }

    #[test]
    fn a_proxy_is_understood_or_refused() {
        for (value, expected) in [
            ("a", "HTTP a:1080"),
            ("HTTP://a:80/", "HTTP a:80"),
            ("https://a", "HTTPS a:443"),
            ("http://[fd00::1]:3128", "HTTP [fd00::1]:3128"),
            ("ana:se%2Fcret@a:1", "HTTP a:1"),
            ("http://ana@firm:secret@a:1", "HTTP a:1"),
            ("socks://a", "SOCKS4 a:1080"),
            ("socks4a://a:1", "SOCKS4a a:1"),
            ("socks5://ana:secret@a:1", "SOCKS5 a:1"),
            ("socks5h://a", "SOCKS5h a:1080"),
            ("http://", "error"),
            ("socks6://ana:secret@a", "error"),
            ("http://a:port", "error"),
            ("http://a:70000", "error"),
            ("a b", "error"),
            ("http://ana:se/cret@a:1", "error"),
            ("http://ana:12/cret@a:1", "error"),
        ] {
            check(&format!("ALL_PROXY={value}"), "http://lm.example", expected);
        }
    }

    #[test]
    fn exceptions_and_loopback_are_direct() {
        for (exceptions, host, is_direct) in [
            ("", "firm.example", false),
            (",. ,", "firm.example.", false),
            ("*", "10.1.2.3", true),
            ("firm.example", "lm.FIRM.example:8790", true),
            ("firm.example", "infirm.example", false),
            ("firm.example", "firm.example.other.example", false),
            (".Firm.example.", "firm.example", true),
            ("*.firm.example", "a.b.firm.example.", true),
            ("a, b firm.example", "firm.example", true),
            ("10.1.2.3", "10.1.2.3", true),
            ("2.3", "10.1.2.3", false),
            ("10.0.0.0/8", "10.1.2.3", true),
            ("10.0.0.0/16", "10.1.2.3", false),
            ("fd00::/8", "[fd12::1]", true),
            ("[fd12:0::1]", "[fd12::1]", true),
            ("0.0.0.0/0", "[fd12::1]", false),
            ("", "LOCALHOST", true),
            ("", "127.0.0.2", true),
            ("", "[::1]", true),
            ("", "localhost.example", false),
        ] {
            let variables = format!("ALL_PROXY=a:1;NO_PROXY={exceptions}");
            let expected = if is_direct { "direct" } else { "HTTP a:1" };
            check(&variables, &format!("http://{host}"), expected);
        }
    }
}
