//! The web explorer: a page that is built into the program, and the JSON API behind it.

mod endpoints;
mod failure;
mod guard;
mod overview;
mod page;

use std::{
    net::{SocketAddr, TcpListener},
    sync::Arc,
};

use anyhow::{Context, Result};
use axum::{extract::DefaultBodyLimit, middleware};
use tsugi_api::Toolkit;

use crate::guard::Hosts;

/// An explorer that has its address, and is ready to serve.
///
/// ```no_run
/// let explorer = tsugi_explorer::Explorer::bind(tsugi_api::Toolkit::default(), "127.0.0.1:0".parse()?, &[])?;
/// println!("{}", explorer.url()?);
/// explorer.serve()?;
/// # Ok::<(), anyhow::Error>(())
/// ```
pub struct Explorer {
    toolkit: Toolkit,
    listener: TcpListener,
    hosts: Hosts,
}

impl Explorer {
    /// Listens on an address. Requests must name it by number or as `localhost`, or else use one of `host_names`.
    pub fn bind(toolkit: Toolkit, address: SocketAddr, host_names: &[String]) -> Result<Explorer> {
        toolkit.knowledge_base()?.meta()?;
        let listener = TcpListener::bind(address).with_context(|| format!("cannot listen on {address}"))?;
        Ok(Explorer { toolkit, listener, hosts: Hosts::new(address.ip(), host_names) })
    }

    /// The address of the page.
    pub fn url(&self) -> Result<String> {
        Ok(format!("http://{}/", self.listener.local_addr()?))
    }

    /// Serves until the process ends.
    pub fn serve(self) -> Result<()> {
        let router = endpoints::router(self.toolkit)
            .merge(page::router())
            .fallback(failure::no_such_path)
            .method_not_allowed_fallback(failure::no_such_method)
            .layer(DefaultBodyLimit::max(guard::LONGEST_BODY))
            .layer(middleware::from_fn_with_state(Arc::new(self.hosts), guard::guard));
        let runtime = tokio::runtime::Builder::new_current_thread()
            .max_blocking_threads(std::thread::available_parallelism()?.get())
            .enable_all()
            .build()?;
        self.listener.set_nonblocking(true)?;
        runtime.block_on(async { Ok(axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await?) })
    }
}
