//! When to ask again.

use std::thread;
use std::time::{Duration, Instant, SystemTime};

use httpdate::parse_http_date;
use mtqe_core::Progress;

use crate::Error;

/// How often a caller that waits looks whether it is cancelled.
pub(crate) const POLL: Duration = Duration::from_millis(20);

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const PAUSE_GROWTH: u32 = 4;
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// A longer silence would look like a hang. The hub's rate limits last five minutes.
const LONGEST_ASKED_WAIT: Duration = Duration::from_secs(600);

/// Counts the failures in a row of one piece of work, and pauses between its attempts.
#[derive(Clone, Debug)]
pub struct Retries {
    allowed: u32,
    used: u32,
}

impl Retries {
    pub(crate) fn new(allowed: u32) -> Self {
        Self { allowed, used: 0 }
    }

    /// Waits until it is time to try again after `error`. It hands the error back if it
    /// [will not pass](Error::is_passing), or no retry is left.
    pub fn pause(&mut self, error: Error, progress: &dyn Progress) -> Result<(), Error> {
        let Some(pause) = self.next_pause(&error) else {
            return Err(error);
        };
        let start = Instant::now();
        while let Some(left) = pause.checked_sub(start.elapsed()) {
            progress.proceed()?;
            thread::sleep(left.min(POLL));
        }
        Ok(())
    }

    /// Forgets the failures so far, since the work has advanced.
    pub fn reset(&mut self) {
        self.used = 0;
    }

    /// The retries since the start or the last [`reset`](Self::reset).
    pub fn used(&self) -> u32 {
        self.used
    }

    fn next_pause(&mut self, error: &Error) -> Option<Duration> {
        let asked = match error {
            Error::Status { retry_after, .. } => retry_after.unwrap_or_default(),
            _ => Duration::ZERO,
        };
        if !error.is_passing() || self.used == self.allowed || asked > LONGEST_ASKED_WAIT {
            return None;
        }
        let own = FIRST_PAUSE.saturating_mul(PAUSE_GROWTH.saturating_pow(self.used));
        self.used += 1;
        Some(own.min(LONGEST_PAUSE).max(asked))
    }
}

/// The wait that an answer's headers ask for: the longer, if both kinds do.
pub(crate) fn asked_wait<'a>(
    status: u16,
    header: impl Fn(&str) -> Option<&'a str>,
) -> Option<Duration> {
    let seconds = |text: &str| text.trim().parse().ok().map(Duration::from_secs);
    let date = |text| parse_http_date(text).ok();
    // RFC 9110, section 10.2.3. A date is set against the server's own clock, where it tells it.
    let retry_after = header("retry-after").and_then(|text| {
        let now = header("date").and_then(date);
        let until = |end: SystemTime| end.duration_since(now.unwrap_or_else(SystemTime::now));
        seconds(text).or_else(|| until(date(text)?).ok())
    });
    // `RateLimit: "resolvers";r=0;t=55` says that no request remains for 55 seconds.
    let policies = header("ratelimit").filter(|_| status == 429);
    let resets = policies.unwrap_or_default().split(',').map(|policy| {
        let value = |key| (policy.split(';')).find_map(|part| part.trim().strip_prefix(key));
        seconds(value("t=").filter(|_| value("r=") == Some("0"))?)
    });
    resets.fold(retry_after, Option::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_ask_for_a_wait() {
        let date = ("date", "Sun, 06 Nov 1994 08:49:37 GMT");
        let later = ("retry-after", "Sun, 06 Nov 1994 08:50:00 GMT");
        let exhausted = ("ratelimit", r#""api";r=9;t=99, "resolvers"; r=0; t=55"#);
        for (status, headers, expected) in [
            (429, &[][..], None),
            (503, &[("retry-after", "120")], Some(120)),
            (503, &[("retry-after", "-1")], None),
            (503, &[("retry-after", "soon")], None),
            (503, &[later, date], Some(23)),
            (503, &[later], None),
            (429, &[exhausted, ("retry-after", "3")], Some(55)),
            (503, &[exhausted], None),
        ] {
            let header = |name: &str| Some(headers.iter().find(|pair| pair.0 == name)?.1);
            let expected = expected.map(Duration::from_secs);
            assert_eq!(asked_wait(status, header), expected, "{headers:?}");
        }
        let soon = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
        let wait = asked_wait(429, |name| (name == "retry-after").then_some(&soon[..]));
        assert!((3000..=3600).contains(&wait.unwrap().as_secs()));
    }

    #[test]
    fn pauses_grow_and_end() {
        for (status, asked, expected) in [
            (503, None, &[100, 400, 1600, 5000, 5000][..]),
            (429, Some(2), &[2000, 2000, 2000, 5000, 5000]),
            (429, Some(601), &[]),
            (404, Some(1), &[]),
        ] {
            let retry_after = asked.map(Duration::from_secs);
            let (error, mut retries) = (
                Error::Status {
                    status,
                    retry_after,
                },
                Retries::new(5),
            );
            let pauses = std::iter::from_fn(|| Some(retries.next_pause(&error)?.as_millis()));
            assert_eq!(pauses.collect::<Vec<_>>(), expected);
        }
    }
}
