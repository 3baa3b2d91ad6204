"""The variables by which a machine says how to reach the network. A timer and a subscription's seat need them too."""

PROXIES = tuple(
    spelling for name in ("HTTPS", "HTTP", "ALL", "NO") for spelling in (f"{name}_PROXY", f"{name.lower()}_proxy")
)
CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "CODEX_CA_CERTIFICATE", "REQUESTS_CA_BUNDLE")
UNUSABLE_PROXY = (
    "The proxy in HTTPS_PROXY or ALL_PROXY cannot be used.\nWrite it as http://HOST:PORT or socks5://HOST:PORT."
)
