"""Response headers that several groups of routes send."""

IMMUTABLE = {"Cache-Control": "public, max-age=31536000, immutable"}
POLICY = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; "
    "style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'"
)
# For a page that is never framed. Being isolated, it may run a model on several threads.
ISOLATED = {
    "Content-Security-Policy": f"{POLICY}; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
}
