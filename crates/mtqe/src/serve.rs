//! `mtqe serve`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use mtqe_server::{Error, Server};
use mtqe_triage::Triage;

use crate::arguments::CheckArguments;
use crate::console::Console;

const BUILT_IN: &str = "built-in";
/// Not an option, since other users can read a command line.
const TOKEN: &str = "MTQE_TOKEN";
const EXAMPLES: &str = r#"Examples:
  mtqe serve
  mtqe serve --model legal.mtqe --model built-in --glossary terms.tbx
  curl http://127.0.0.1:8791/v1/score -H 'Content-Type: application/json' \
    -d '{"pair": "en-de", "threshold": 15, "segments": [{"src": "Save", "mt": "Speichern"}]}'

If MTQE_TOKEN is set, clients must send `Authorization: Bearer TOKEN`. The server describes itself
at /openapi.json."#;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A file from `mtqe train`, or `built-in`. It can be repeated. A request chooses by its pair,
    /// or by the file's name without its extension
    #[arg(short, long, value_name = "MODEL", default_value = BUILT_IN)]
    model: Vec<PathBuf>,
    /// Where to listen. Any address but loopback needs a token in MTQE_TOKEN
    #[arg(long, value_name = "HOST:PORT", default_value = Server::DEFAULT_ADDRESS)]
    address: String,
    #[command(flatten)]
    checks: CheckArguments,
}

pub(crate) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    // A panic's message may quote a client's text.
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string);
        let _ = writeln!(
            io::stderr(),
            "error: a bug at {}",
            place.unwrap_or_default()
        );
    }));
    let token = std::env::var_os(TOKEN).map(|token| token.to_string_lossy().into_owned());
    // Bound first, so that a busy port is reported before a long load.
    let server =
        Server::bind(&arguments.address, token.as_deref()).map_err(|error| match error {
            Error::NoToken(_) | Error::WeakToken => {
                anyhow!("{error}; set {TOKEN}, as to the output of `openssl rand -hex 16`")
            }
            other => other.into(),
        })?;
    server.stop_on_signals()?;

    let load = |path: &PathBuf| {
        let file = Some(&**path).filter(|&path| path != Path::new(BUILT_IN));
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok((name.into_owned(), arguments.checks.load(file)?))
    };
    let models: Vec<_> = arguments.model.iter().map(load).collect::<Result<_>>()?;
    let mut served = Vec::new();
    for (name, model) in &models {
        served.push((name.clone(), arguments.checks.apply(Triage::new(model))?));
    }
    Ok(server.serve(&served, console, || {
        let address = server.address();
        if !address.ip().is_loopback() {
            console
                .say("The token and the text travel unencrypted; put a proxy with TLS before it.");
        }
        let models: Vec<_> = models.iter().map(|(_, model)| model.to_string()).collect();
        console.say(format_args!(
            "Serving {} at http://{address}. Ctrl-C stops it.",
            models.join(" and ")
        ));
    })?)
}
