import pytest

from pytest_olympus.errors import InputError, NotRun, PackFault
from pytest_olympus.release.gate import github
from pytest_olympus.release.gate.github import Api

TOKEN = "a-token-for-tests"
RELEASE = "/repos/o/hive/releases/tags/v1"


def body_at(host, token=TOKEN):
    return Api(host.url, token).release_body("o/hive", "v1")


def test_the_body_is_asked_for_as_github_documents(host):
    host.publish("v1", "## Notes é\r\n")
    assert body_at(host) == "## Notes é\r\n"
    [(_, headers)] = host.requests
    assert headers["Authorization"] == f"Bearer {TOKEN}"
    assert headers["Accept"] == "application/vnd.github+json"
    assert headers["X-GitHub-Api-Version"] == "2022-11-28"


def test_without_a_token_no_login_is_sent_not_even_netrcs(host, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login me password secret\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    host.publish("v1", None)
    assert body_at(host, None) == ""
    assert host.tokens == [None]


@pytest.mark.parametrize("status", [301, 302, 307])
def test_a_redirect_is_followed_without_the_token(host, new_host, status):
    other = new_host()
    host.on(RELEASE, status, location="/repositories/7/releases/tags/v1")
    host.on("/repositories/7/releases/tags/v1", status, location=other.url + RELEASE)
    other.publish("v1", "moved")
    assert body_at(host) == "moved"
    assert host.tokens + other.tokens == [f"Bearer {TOKEN}", None, None]


@pytest.mark.parametrize("release", [None, {"draft": True}, {"tag_name": "v2"}])
def test_a_visible_repository_without_the_release_fails(host, release):
    host.on("/repos/o/hive", body={"id": 7})
    if release:
        host.publish("v1", "notes", **release)
    with pytest.raises(PackFault, match="o/hive has no published release for v1"):
        body_at(host)


@pytest.mark.parametrize(
    ("status", "body", "headers", "said"),
    [
        (404, b"", {}, "does not show the repository o/hive; if it is private, set GH_TOKEN"),
        (401, {"message": f"Bad credentials {TOKEN}"}, {}, "401: set GH_TOKEN to a valid token"),
        (403, b"", {"x_ratelimit_remaining": 0, "x_ratelimit_reset": 1800000000}, "until 2027-01-15 08:00:00 UTC"),
        (429, b"", {"retry_after": 3600}, "try again in 3600 s"),
        (403, {"message": "You have exceeded a secondary rate limit."}, {}, "try again in a minute"),
        (403, {"message": "Resource not accessible"}, {"x_ratelimit_remaining": 9}, "may not read"),
        (503, b"", {}, "answered 503"),
        (200, b"<html>Sign in</html>", {}, "is not a release"),
        (200, b"{", {"content_length": 100}, "cannot be reached"),
        (200, bytes(5_000_000), {}, "passes the limit"),
        (302, b"", {"location": RELEASE}, "redirects more than 5 times"),
        (302, b"", {"location": "file:///notes"}, "not https"),
    ],
    ids=lambda value: value if isinstance(value, str | int) else "",
)
def test_an_answer_that_settles_nothing_is_not_run(host, status, body, headers, said):
    host.on(RELEASE, status, body, **headers)
    with pytest.raises(NotRun, match=said) as reason:
        body_at(host)
    assert TOKEN not in str(reason.value)
    assert len(host.requests) == {404: 2, 302: 6 if "5 times" in said else 1}.get(status, 1)


def test_a_short_retry_after_is_honoured_once(host, monkeypatch):
    waits = []
    monkeypatch.setattr(github.time, "sleep", waits.append)
    for _ in range(3):
        host.on(RELEASE, 429, retry_after=7)
    host.publish("v1", "at last")
    with pytest.raises(NotRun, match="try again in 7 s"):
        body_at(host)
    assert body_at(host) == "at last"
    assert waits == [7, 7]


def test_a_host_that_hangs_up_is_not_run(host):
    host.process_request = lambda request, _: request.close()
    with pytest.raises(NotRun, match="cannot be reached"):
        body_at(host)


@pytest.mark.parametrize(
    ("url", "token"),
    [
        ("http://git.example.test", TOKEN),
        ("http://localhost.example.test", TOKEN),
        ("https://me:secret@git.example.test", None),
        ("https://git.example.test", "two\nsecret lines"),
    ],
)
def test_what_could_expose_a_token_is_refused_unsent(url, token):
    with pytest.raises(InputError) as refusal:
        Api(url, token)
    assert "secret" not in str(refusal.value)


def test_an_archive_is_downloaded_through_a_redirect(host, tmp_path):
    host.on("/v1.zip", 302, location="/codeload?token=signed")
    host.on("/codeload?token=signed", body=b"PK")
    github.download(f"{host.url}/v1.zip", tmp_path / "a")
    assert (tmp_path / "a").read_bytes() == b"PK"
    with pytest.raises(NotRun, match="answered 404 for the archive"):
        github.download(f"{host.url}/v2.zip", tmp_path / "b")


@pytest.mark.parametrize(
    ("url", "repository"),
    [
        ("https://github.com/o/hive.js.git", "o/hive.js"),
        ("git@github.com:o/hive.git", "o/hive"),
        ("ssh://github.com:22/o/hive/", "o/hive"),
        ("org-123@github.com:o/hive.git", "o/hive"),
        ("ssh://git@ssh.github.com:443/o/hive.git", "o/hive"),
        ("git+ssh://www.GitHub.com/o/hive", "o/hive"),
        ("git@notgithub.com:o/hive.git", None),
        ("https://github.com.example.test/o/hive", None),
        ("/srv/github.com/o/hive.git", None),
    ],
)
def test_the_repository_is_read_from_a_remote_on_github_only(url, repository):
    assert github.repository_in(url) == repository
