use std::net::{IpAddr, Ipv4Addr};

use anyhow::Result;
use tsugi_explorer::Explorer;

use crate::{Outcome, options::KnowledgeOptions};

/// Browse a knowledge base in a web browser
///
/// It prints the page's address, and serves until Ctrl-C. The page is built in, and loads nothing from elsewhere.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tsugi serve
  tsugi serve --kb reviews.tsugi --port 9000")]
pub struct Args {
    /// The port; 0 picks a free one
    #[arg(long, default_value_t = 8421)]
    port: u16,
    /// The address to listen on. There is no login: whoever reaches it can read the knowledge base
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// Also answer requests for this host name; once for each
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    #[command(flatten)]
    knowledge: KnowledgeOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let explorer = Explorer::bind(args.knowledge.toolkit()?, (args.host, args.port).into(), &args.allow_host)?;
    if !args.host.is_loopback() {
        eprintln!("warning: whoever reaches {} can read the knowledge base, with its sentences", args.host);
    }
    eprintln!("The explorer is running; Ctrl-C stops it. Open this address in a browser:");
    println!("{}", explorer.url()?);
    explorer.serve()?;
    Ok(Outcome::Done)
}
