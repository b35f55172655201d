//! The JSON API. Its OpenAPI description is generated from these handlers.

mod conversation;
mod operations;
mod overview;
mod shapes;
mod staff;

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, Request, State},
    http::{StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
};
use metrics_exporter_prometheus::PrometheusHandle;
pub use operations::install_metrics;
pub use overview::Stats;
use secrecy::ExposeSecret;
use subtle::ConstantTimeEq;
use utoipa::openapi::{
    Components, ContentBuilder, Info, OpenApi, Ref, ResponseBuilder, SecurityRequirement,
    security::{Http, HttpAuthScheme, SecurityScheme},
};
use utoipa_axum::{
    router::{OpenApiRouter, UtoipaMethodRouterExt},
    routes,
};

use super::Problem;
use crate::runtime::{MAX_FILE_BYTES, Runtime};

#[derive(utoipa::OpenApi)]
#[openapi(components(schemas(Problem)))]
struct Base;

pub fn routes(runtime: &Runtime, metrics: PrometheusHandle) -> Router<Runtime> {
    let (guarded, mut description) =
        OpenApiRouter::with_openapi(<Base as utoipa::OpenApi>::openapi())
            .routes(routes!(conversation::open))
            .routes(routes!(conversation::ticket))
            .routes(routes!(conversation::write, conversation::messages))
            .routes(routes!(conversation::attach).layer(DefaultBodyLimit::max(MAX_FILE_BYTES)))
            .routes(routes!(conversation::answer))
            .routes(routes!(conversation::feedback))
            .routes(routes!(conversation::escalate))
            .routes(routes!(conversation::score))
            .route_layer(middleware::from_fn_with_state(runtime.clone(), super::overload::shed))
            .routes(routes!(staff::handoff))
            .routes(routes!(staff::claim))
            .routes(routes!(staff::reply))
            .routes(routes!(staff::note))
            .routes(routes!(staff::review))
            .routes(routes!(staff::release))
            .routes(routes!(staff::resolve))
            .routes(routes!(staff::spam))
            .routes(routes!(staff::transfer))
            .routes(routes!(staff::hand_back))
            .routes(routes!(staff::set_availability))
            .routes(routes!(overview::memory))
            .routes(routes!(overview::erase, overview::export))
            .routes(routes!(overview::stats))
            .routes(routes!(operations::metrics))
            .split_for_parts();
    let (open, health) = OpenApiRouter::new()
        .routes(routes!(operations::health))
        .routes(routes!(operations::readiness))
        .split_for_parts();
    describe_common_parts(&mut description);
    description.merge(health);
    guarded
        .route("/api/openapi.json", get(async move || Json(description)))
        .route_layer(middleware::from_fn_with_state(runtime.clone(), require_token))
        .layer(axum::Extension(metrics))
        .merge(open)
}

/// What holds for every guarded route: the token, and the shape of an error.
fn describe_common_parts(api: &mut OpenApi) {
    api.info = Info::new("Baton", env!("CARGO_PKG_VERSION"));
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    api.components.get_or_insert_with(Components::new).add_security_scheme("token", bearer);
    let problem = ContentBuilder::new().schema(Some(Ref::from_schema_name("Problem"))).build();
    let failure = ResponseBuilder::new().description("An error that names its cause");
    let failure = failure.content("application/json", problem).build();
    for item in api.paths.paths.values_mut() {
        for operation in
            [&mut item.get, &mut item.post, &mut item.put, &mut item.delete].into_iter().flatten()
        {
            operation.security = Some(vec![SecurityRequirement::new("token", [""; 0])]);
            operation.responses.responses.insert("default".into(), failure.clone().into());
        }
    }
}

async fn require_token(State(runtime): State<Runtime>, request: Request, next: Next) -> Response {
    let header = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let bearer = header
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let given = bearer.map_or("", |(_, token)| token.trim());
    let message = match &runtime.settings.api_token {
        Some(token) if given.as_bytes().ct_eq(token.expose_secret().trim().as_bytes()).into() => {
            return next.run(request).await;
        }
        Some(_) => "Send the API token as “Authorization: Bearer <token>”.",
        None => "The API is off. Start Baton with BATON_API_TOKEN set.",
    };
    let problem = Problem::new(StatusCode::UNAUTHORIZED, "unauthorized", message);
    ([(header::WWW_AUTHENTICATE, "Bearer")], problem).into_response()
}
