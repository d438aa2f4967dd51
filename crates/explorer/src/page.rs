//! The files of the page.

use axum::{Router, http::header::CONTENT_TYPE, routing::get};

macro_rules! files {
    ($($path:literal),*) => { &[$((concat!("/", $path), include_str!(concat!("../web/", $path)))),*] };
}

/// By media type, each file's path and contents.
const FILES: [(&str, &[(&str, &str)]); 4] = [
    ("text/html; charset=utf-8", &[("/", include_str!("../web/index.html"))]),
    ("image/svg+xml", files!("icon.svg")),
    ("text/css; charset=utf-8", files!("styles/page.css", "styles/sketch.css", "styles/figures.css")),
    (
        "text/javascript; charset=utf-8",
        files!(
            "api.js",
            "dom.js",
            "labels.js",
            "lines.js",
            "main.js",
            "route.js",
            "search.js",
            "views/entry.js",
            "views/event.js",
            "views/frames.js",
            "views/graph.js",
            "views/home.js",
            "views/noun.js",
            "views/parts.js",
            "views/text.js"
        ),
    ),
];

pub fn router() -> Router {
    let mut router = Router::new();
    for (kind, files) in FILES {
        for &(path, contents) in files {
            router = router.route(path, get(([(CONTENT_TYPE, kind)], contents)));
        }
    }
    router
}
