import base64
import hashlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghost_es.core.secrets import redact_json, redact_source
from ghost_es.core.text import redact

# Made here, so that this file holds nothing for a push to be refused for.
NOISE = base64.b64encode(hashlib.sha512(b"noise").digest(), b"Qz").decode()
HEX = hashlib.sha256(b"hex").hexdigest()
BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))

SECRETS = [
    ("Use @ for it", f"ghp_{NOISE[:36]}"),
    ("Naïve café: @.", f"shpat_{HEX[:32]}"),
    ("@", f"dop_v1_{HEX}"),
    ("@", f"lin_api_{NOISE[:40]}"),
    ("@", f"dapi{HEX[:32]}"),
    ("cut short: @", f"sk-ant-api03-{NOISE[:18]}"),
    ("one\\n@", f"hf_{NOISE[:34]}"),
    ("@", "AKIA" + "QWERTY23UIOP45AS"),
    ("@", f"eyJ{NOISE[:20]}.eyJ{NOISE[20:50]}.{NOISE[50:80]}"),
    ("@\nafter", f"{BEGIN}\n{NOISE[:64]}\n{NOISE[64:72]}\n{END}"),
    ('{"pem": "@\\n"}', f"{BEGIN}\\n{NOISE[:64]}\\n{END}"),
    ("@ and it ends there.", f"{BEGIN} {NOISE[:64]} {NOISE[:64]}"),
    ("tail:\n@", f"{NOISE[:64]}\nab==\n{END}"),
    ("redis://:@\0cache:6379/0", "horse"),
    ("postgres://app:@\0db/orders", "p@ss/w0rd!"),
    ("https://@\0git.example.org/team", HEX[:40]),
    ("app:@\0tcp(db:3306)/orders", "horse"),
    ("Server=db;User Id=sa;Password=@;Encrypt=true", "horsebattery"),
    ("AccountName=shop;AccountKey=@;EndpointSuffix=core", f"{NOISE[:40]}=="),
    ("jdbc:mysql://db/x?user=app&password=@&ssl=true", "horse"),
    ("SLACK=https://hooks.example.org/@", "services/T000/B000/horsebattery"),
    ("https://discord.com/api/webhooks/@", f"1234567890/{NOISE[:30]}"),
    ("ALERT_WEBHOOK_URL=@", f"https://example.org/in/{HEX[:20]}"),
    ("curl -H 'Authorization: Basic @'", "YXBwOmhvcnNl"),
    ('{"Authorization": "Bearer @"}', "horsebattery"),
    ("X-Api-Key: @", HEX[:32]),
    ("Cookie: @", f"session={HEX[:20]}; theme=dark"),
    ("curl -u app:@ https://example.org", "horse"),
    ("mysql -u root -p@ orders", "horse"),
    ("psql --password @ orders", "horse"),
    ("CREATE USER app WITH PASSWORD '@';", "horse"),
    ("DB_PASS=@", "horsebattery"),
    ("export PGPASSWORD=@ && psql", "Xy7!horse#9"),
    ("DB_PASSWORD=@", "Xy7(horse"),
    ("DB_PASSWORD=@", "my.horse.battery"),
    ("DB_PASSWORD=@", "$2b$12$horse"),
    ("DB_PASSWORD=@", "!horsebattery"),
    ("DB_PASSWORD=@", "12345678"),
    ("DB_PASSWORD=@", "1234horse"),
    ("STRIPE_KEY=@", HEX[:24]),
    ("aws_secret_access_key = @", f"{NOISE[:13]}/{NOISE[13:39]}"),
    ("  POSTGRES_PASSWORD: @", "horse"),
    ("  password: @\n  port: 5432", "horsebattery"),
    ("password: @", "SuperSecret123"),
    ('{"client_secret": "@", "n": 1}', "horse"),
    ('{\\"password\\": \\"@\\"}', "horse"),
    ("passphrase = '@'", "correct horse battery staple"),
    ('const apiKey: string = "@";', "horse"),
    ('ClientSecret: "@",', "horse"),
    ("'password' => '@',", "horse"),
    ('os.environ["API_TOKEN"] = "@"', "horse"),
    ('os.getenv("DB_PASSWORD", "@")', "hunter2hunter2"),
    ("<password>@</password>", "horse"),
    ("- name: DB_PASSWORD\n  value: @", "horse"),
    ("**Password:** `@`", "horse"),
    ("The password is @.", "hunter2hunter2"),
    ("machine example.org login app password @", "hunter2hunter2"),
    ("//registry.example.org/:_authToken=@", HEX[:30]),
    ("Set DB_PASS=@, then start it.", "horse"),
    ("API key: @", HEX[:16]),
    ('JWT_SECRET="@"', "super-secret-key"),
    ('DB_PASSWORD="@"', "Correct horse battery staple"),
    ('password := []byte("@")', "horse"),
    ("https://api.telegram.org/bot123456789:@/send", f"AA{NOISE[:33]}"),
    ("token=@ took_ms=4", HEX[:32]),
    ("@", f"key-{HEX[:32]}"),
    ("@", f"{HEX[:32]}-us12"),
    ("${DB_PASSWORD:-@}", "horse"),
    ("Found @ in the log", NOISE[:27]),
    ('secrets = ["@"]', HEX[:16]),
    ("password:\n  @\nport: 1", "horsebattery"),
    ("# - name: DB_PASSWORD\n#   value: @", "horse"),
    ('{"name": "API_TOKEN", "value": "@"}', HEX[:32]),
    ("jdbc:oracle:thin:scott/@\0db:1521/orcl", "horse"),
    *(
        (around, secret)
        for secret in (NOISE[:14], "Xk7!qv#9Tz2w", "zqxvkwjhtpqzmx")
        for around in (
            "requirepass @",
            'get(url, auth=("svc", "@"))',
            "${DB_PASSWORD:-@}",
            "db.internal:5432:orders:app:@",
            'variable "db_password" {\n  type = string\n  default = "@"\n}',
            "echo '@' | docker login",
            "sqlcmd -P @",
            "Passwort: @",
            "| Host | Password |\n|---|---|\n| a | - |\n| b | - |\n| c | @ |",
        )
    ),
]
HARMLESS = [
    "hf_tokenizer_files_count=400 sk-learn-pipeline-stages-count=3 max_tokens=4096 input_tokens=123456789",
    "pass=12 first_pass=slower tokens=1.5e6 token_ms=12.5ms auth=1200us/op secret=true PASS=120 api_key_count=1234567",
    "key=user:1234 hot_key=customer_12345 keys_per_s=1234567 hf_llama3_8b_instruct_tokens=9 password=12.5ms",
    f'key: "{HEX[:16]}" key={HEX} cache_key={HEX} commit {HEX[:40]} sha256={HEX} run=20260101-0a1b2c3d',
    "ghost--use-sk-learn-for-ranking-0a1b2c3d.md task-0123456789abcdef0123456789",
    "ClientSecret: cfg.Secret,\nPassword: password,\nAPIKey: *apiKey,\nsecret := os.Getenv(name)",
    'password = os.environ["X"]\nself.password = password\nconnect(password=db_password, token=token)',
    "connect(host=host, password=pw)\nSECRET_KEY = settings.SECRET_KEY\nAPI_KEY=load_key()",
    "password: str\napi_key: SecretStr | None = None\nprivate_key: Ed25519PrivateKey\nsecret: Option<String>,",
    "const token = await getToken();\nlet secret: &str = &self.secret;\npassword: req.body.password,",
    'input("Password: ") + "x"\n"password=" + password + "&"\n{"password": "Enter your password"}',
    'DB_PASSWORD=$DB_PASSWORD\nAPI_KEY="${API_KEY}"\ntoken: ${{ secrets.TOKEN }}\npassword=<your password>',
    'f"postgres://{user}:{password}@db" http://localhost:8080/a@b git@example.org:team/shop.git',
    'api_key_env = "ANTHROPIC_API_KEY"\napi_key_file = "~/key"\nCACHE_KEY = "profile"\neos_token = "</s>"',
    f'START = "{BEGIN}"\nFINISH = "{END}"\n',
    "The secret: nobody reads it. A password is required. Bearer authentication costs 2 ms.",
    "https://docs.example.org/webhooks/webhook-events-and-payloads PWD=/srv/shop",
    "auth: OAuth2PasswordBearer X509Certificate PBKDF2HMAC Base64UrlEncoder Jinja2Templates getElementsByTagNameNS",
    "token p99=12.5ms 1200MiB/s v1.2.3-rc1 2026-01-01T10:00:00Z 123e4567-e89b-42d3-a456-426614174000 x86_64-linux-gnu",
    f'"integrity": "sha512-{NOISE}", "id": "{NOISE[:24]}", toolu_{NOISE[:24]} h1:{NOISE[:43]}=',
    'KEY_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789" + "[a-zA-Z0-9_]"',
    r'key = b"\x0bStructProtoP\x01Z" + "%Y-%m-%dT%H:%M:%S"',
    f"password: required\n\n\nvideo {NOISE[:11]}",
]


@pytest.mark.parametrize(("around", "secret"), SECRETS)
def test_a_secret_is_blanked_and_what_surrounds_it_is_kept(around, secret):
    before, after = around.replace("\0", "@").split("@", 1)
    safe = f"{before}[redacted]{after}"

    assert (redact(before + secret + after), redact(safe)) == (safe, safe)


@pytest.mark.parametrize("text", HARMLESS)
def test_measurements_ids_code_and_prose_are_kept(text):
    assert redact(text) == text


PIECES = [
    "password",
    "API_KEY",
    "=",
    ": ",
    '"',
    "'",
    " ",
    "\n",
    "://",
    ":",
    "@",
    "hunter2x",
    NOISE[:9],
    "|",
    "/",
    "(",
    ",",
    BEGIN,
    END,
]


@settings(deadline=None)
@given(st.lists(st.sampled_from([*PIECES, f"ghp_{NOISE[:36]}", "é\ud800"]), max_size=14).map("".join))
def test_redacting_twice_changes_nothing_more(text):
    assert redact(redact(text)) == redact(text)


def test_code_that_must_run_loses_tokens_and_keeps_its_test_passwords():
    assert (
        redact_source(f'a = "ghp_{NOISE[:36]}"; password = "horse"', is_code=True)
        == 'a = "[redacted]"; password = "horse"'
    )


def test_source_loses_generated_passwords_and_keeps_its_names():
    code = '{name} = 1\nurl = "postgres://app:{password}@db"; login({name})  # was {password}'

    blanked = redact_source(code.format(name=NOISE[:12], password=NOISE[12:24]), is_code=True)

    assert blanked == code.format(name=NOISE[:12], password="redactedxxxx")


def test_the_scanner_is_not_loaded_for_what_the_general_rule_settles(monkeypatch):
    monkeypatch.delattr("ghost_es.core.secrets._scanner")
    redact.cache_clear()  # which short_cuts.py gave it

    assert redact(f"{NOISE[:40]} {HEX} Ed25519PrivateKeyLoader") == f"[redacted] {HEX} Ed25519PrivateKeyLoader"


def test_json_is_redacted_at_any_depth():
    assert redact_json({"a": [{"b": 'password="horse"'}, 1, None]}) == {"a": [{"b": 'password="[redacted]"'}, 1, None]}
