//! One request: sending it, trying again, and explaining its failure.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use mtqe_core::{Fault, Progress};
use mtqe_http::{Address, Client, Error as HttpError, Request};
use mtqe_language::LanguagePair;
use serde_json::Value;

use super::{OnlineError, Service, wire};
use crate::Error;

/// A model on a CPU is silent until its whole reply is ready.
const TIMEOUT: Duration = Duration::from_secs(300);
const MAX_ANSWER_BYTES: usize = 16 << 20;
const MAX_COMPLAINT_CHARS: usize = 300;

pub(super) struct Connection {
    pub(super) service: Service,
    pub(super) pair: LanguagePair,
    pub(super) address: Address,
    pub(super) client: Client,
    key: Option<String>,
    /// Cleared once the model has refused a temperature, as reasoning models do.
    is_greedy: AtomicBool,
}

impl Connection {
    pub(super) fn new(
        service: &Service,
        pair: LanguagePair,
        key: Option<&str>,
    ) -> Result<Self, OnlineError> {
        // A key from a file often ends in a line break.
        let key = key.map(str::trim).filter(|key| !key.is_empty());
        Ok(Self {
            service: service.clone(),
            pair,
            address: service.endpoint(key)?,
            client: Client::from_env(),
            key: key.map(str::to_owned),
            is_greedy: true.into(),
        })
    }

    /// One translation for each of `texts`, of which the first is from the caller's `sentence`.
    pub(super) fn translate(
        &self,
        texts: &[&str],
        sentence: usize,
        progress: &dyn Progress,
    ) -> Result<Vec<String>, Error> {
        let failure = |cause: String, remedy: &str, fault| OnlineError::Request {
            address: self.address.to_string(),
            sentence,
            cause,
            remedy: remedy.to_owned(),
            fault,
        };
        let mut retries = self.client.retries();
        let answer = loop {
            let is_greedy = self.is_greedy.load(Ordering::Relaxed);
            let (error, answer) = match self.attempt(texts, is_greedy, progress) {
                Ok((None, answer)) => break answer,
                Ok((Some(error), answer)) => (error, answer),
                Err(error) => (error, Value::Null),
            };
            let status = match error {
                HttpError::Status { status, .. } => status,
                _ => 0,
            };
            let complaint = wire::complaint(&answer).unwrap_or_default();
            if is_greedy && status == 400 && complaint.contains("temperature") {
                self.is_greedy.store(false, Ordering::Relaxed);
                continue;
            }
            if wire::is_out_of_credit(status, &answer) {
                let cause = self.describe(&error, complaint);
                return Err(failure(
                    cause,
                    "add credit or raise the account's limit",
                    Fault::Input,
                )
                .into());
            }
            let error = match retries.pause(error, progress) {
                Ok(()) => continue,
                Err(HttpError::Cancelled(cancelled)) => return Err(cancelled.into()),
                Err(error) => error,
            };
            let (complaint, remedy) = match (status, &error) {
                // These answers can quote a part of the key.
                (401 | 403, _) | (_, HttpError::Header(_)) => (
                    "",
                    format!(
                        "check the key in {}, and what it may do",
                        self.service.key_variable()
                    ),
                ),
                (300..=399, _) => (complaint, "give the address that it redirects to".into()),
                (429, _) => (complaint, "run again when the quota allows".into()),
                _ if error.is_passing() => {
                    (complaint, "check the address, or run again later".into())
                }
                _ => (
                    complaint,
                    "check the address, the model and the languages".into(),
                ),
            };
            return Err(failure(self.describe(&error, complaint), &remedy, error.fault()).into());
        };
        let translations = (self.service.api.translations(&answer))
            .map_err(|(cause, remedy)| failure(cause, remedy, Fault::Input))?;
        if translations.len() != texts.len() {
            let cause = format!(
                "{} translations came for {} texts",
                translations.len(),
                texts.len()
            );
            return Err(failure(cause, "run again later", Fault::Network).into());
        }
        Ok(translations)
    }

    /// The error that the answer's status means, if any, and its body, which is null unless JSON.
    fn attempt(
        &self,
        texts: &[&str],
        is_greedy: bool,
        progress: &dyn Progress,
    ) -> Result<(Option<HttpError>, Value), HttpError> {
        let api = &self.service.api;
        let body = api.body(&self.pair, texts, is_greedy).to_string();
        let mut request =
            Request::post(self.address.clone(), "application/json", body.into_bytes());
        if let Some(key) = &self.key {
            request = request.with_authorization(&api.authorization(key));
        }
        let response = self.client.send(&request.with_timeout(TIMEOUT), progress)?;
        let refusal = response.error();
        let bytes = response.bytes(MAX_ANSWER_BYTES, progress)?;
        Ok((refusal, serde_json::from_slice(&bytes).unwrap_or_default()))
    }

    fn describe(&self, error: &HttpError, complaint: &str) -> String {
        let complaint = match &self.key {
            Some(key) => complaint.replace(key, "..."),
            None => complaint.to_owned(),
        };
        let printable = complaint
            .chars()
            .map(|c| if c.is_control() { ' ' } else { c });
        match printable
            .take(MAX_COMPLAINT_CHARS)
            .collect::<String>()
            .trim()
        {
            "" => error.to_string(),
            complaint => format!("{error} ({complaint})"),
        }
    }
}
