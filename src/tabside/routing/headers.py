"""Response headers that several groups of routes send."""

IMMUTABLE = {"Cache-Control": "public, max-age=31536000, immutable"}
BASE_CSP = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; "
    "style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'"
)
# For a page that is never framed. Cross-origin isolation lets it run a model on several threads.
ISOLATED = {
    "Content-Security-Policy": f"{BASE_CSP}; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
}
