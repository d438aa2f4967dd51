//! Every failure as `{"error": "…"}`.

use axum::{
    Json,
    extract::rejection::{JsonRejection, QueryRejection},
    http::StatusCode,
    response::{IntoResponse, Response},
};

pub struct Failure(pub StatusCode, pub String);

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.0, Json(serde_json::json!({ "error": self.1 }))).into_response()
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Failure {
        // The cause may name files, which are the business of whoever runs the server.
        eprintln!("error: {error:#}");
        Failure(StatusCode::INTERNAL_SERVER_ERROR, "the request failed; the server's terminal says why".into())
    }
}

impl From<tsugi_api::store::Error> for Failure {
    fn from(error: tsugi_api::store::Error) -> Failure {
        anyhow::Error::from(error).into()
    }
}

impl From<QueryRejection> for Failure {
    fn from(rejection: QueryRejection) -> Failure {
        Failure(rejection.status(), rejection.body_text())
    }
}

impl From<JsonRejection> for Failure {
    fn from(rejection: JsonRejection) -> Failure {
        Failure(rejection.status(), rejection.body_text())
    }
}

pub async fn no_such_path() -> Failure {
    Failure(StatusCode::NOT_FOUND, "there is no such page".into())
}

pub async fn no_such_method() -> Failure {
    Failure(StatusCode::METHOD_NOT_ALLOWED, "this address does not take that method".into())
}
