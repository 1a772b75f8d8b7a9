"""Which values in a file are taken for secrets."""

import json

import pytest

from pytest_olympus import redaction
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.reader import read_pack
from pytest_olympus.redaction import learn_secrets, redact

VALUE = "orchid-7-lantern"


@pytest.fixture(autouse=True)
def nothing_learnt(monkeypatch):
    monkeypatch.setattr(redaction, "_LEARNT", set())
    yield
    redaction._private.cache_clear()
    redaction._assignments.cache_clear()


@pytest.mark.parametrize(
    "form",
    [
        "DB_PASSWORD=VALUE ./migrate",
        "export STRIPE_KEY='VALUE'",
        'Run `PGPASSWORD="VALUE" psql`.',
        '{"command": ["srv", "--api-key", "VALUE"]}',
        '{"command": ["srv", "--api-key",\r\n  "VALUE"]}',
        '{"command": "srv --token=VALUE --verbose"}',
        '{"command": "srv --token \\"VALUE\\""}',
        '{"apiKey":"VALUE"}',
        '{"headers": {"Authorization": "Bearer VALUE"}}',
        '["--header", "X-API-Key: VALUE"]',
        "https://example.invalid/mcp?access_token=VALUE&team=a",
        "env: {DEPLOY_TOKEN: VALUE}",
        "run: [srv, --password, VALUE]",
        "run:\n  - --client-secret\n  - VALUE\n",
        "password: |\n  VALUE\n",
        'experimental_bearer_token = "VALUE"',
        'os.environ["API_TOKEN"] = "VALUE"',
        'API_TOKEN: str = "VALUE"',
        'password := "VALUE"',
        'password = """VALUE"""',
        'psql -W "${DB_PASSWORD:-VALUE}"',
    ],
)
def test_a_secret_is_cleared_wherever_it_turns_up(form):
    learn_secrets(form.replace("VALUE", VALUE).encode())
    assert redact(f"refused {VALUE}.") == "refused [redacted]."


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("DEPLOY_TOKEN: swordfish\n", "swordfish"),
        ("DB_PASSWORD=Summer.Time\n", "Summer.Time"),
        ("DB_PASSWORD=P4ss(word123\n", "P4ss(word123"),
        ('{"key": "a81c09fe77b2d4e6"}', "a81c09fe77b2d4e6"),
        ('{"password": "na\\u00efve \\"phrase\\""}', 'naïve "phrase"'),
    ],
)
def test_so_is_a_word_a_random_value_under_a_vague_name_and_an_escaped_one(text, value):
    learn_secrets(text.encode())
    assert redact(f"refused {value}.") == "refused [redacted]."


@pytest.mark.parametrize("value", ["hunter2", "postgres", "12345678"])
def test_a_short_or_common_value_is_cleared_only_beside_its_key(value):
    learn_secrets(f"DB_PASSWORD={value} ./migrate".encode())
    assert redact(f"DB_PASSWORD={value}, {value}") == f"DB_PASSWORD=[redacted], {value}"


@pytest.mark.parametrize(
    "text",
    [
        '"*.secret": "deny"',
        '"apiKey": "{env:OPENAI_API_KEY}"',
        "TOKEN=${GITHUB_TOKEN} --token $GITHUB_TOKEN --api-key <your key>",
        'bearer_token_env_var = "TICKETS_TOKEN_2"',
        "key_env: OPENAI_API_KEY",
        "max_tokens: 20000000",
        "token_file: secrets/token1234567890.txt",
        "author: somebody-else",
        "keywords: qualification",
        "cache_key: gpt-5-codex-mini",
        "auth: reviewer",
        "API_KEY=your-api-key-here",
        "const token = process.env.TOKEN; password = getpass()",
    ],
)
def test_a_harmless_value_stays(text):
    learn_secrets(text.encode())
    assert redact(text) == text


def test_a_word_of_prose_is_not_cleared_elsewhere():
    learn_secrets(b"Password: something long. Give --token followed by it.\ntoken = previous_token\n")
    assert redact("something followed previous_token") == "something followed previous_token"


def test_a_key_in_a_file_of_its_own_is_learnt_through_the_config_that_names_it(author):
    config = '{"provider": {"p": {"options": {"apiKey": "{file:./key.txt}"}}}}'
    read_pack(Setup(author.write({"opencode.json": config, "key.txt": f"{VALUE}\n"}).path))
    assert redact(VALUE) == "[redacted]"


@pytest.mark.parametrize("line", ["+ DB_PASSWORD=VALUE ./migrate", 'API_TOKEN = "VALUE"', "export STRIPE_KEY='VALUE'"])
def test_a_variable_that_output_quotes_from_an_unread_script_is_cleared_also_in_json(line):
    quoted, cleared = line.replace("VALUE", VALUE), line.replace("VALUE", "[redacted]")
    assert redact(quoted) == cleared
    assert json.loads(redact(json.dumps([quoted, "A_TOKEN=", "something else"]))) == [
        cleared,
        "A_TOKEN=",
        "something else",
    ]


@pytest.mark.parametrize("line", ['API_KEY = os.environ["API_KEY"]', "API_KEY=$OTHER_KEY", "API_KEY=your-key-here"])
def test_a_variable_that_is_given_no_secret_is_quoted_whole(line):
    assert redact(line) == line
