import datetime
import email
import email.policy
import ipaddress
import socket
import ssl

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from airflow_lite.operators.email import EmailOperator
from airflow_lite.operators.python import PythonOperator
from airflow_lite.sdk.email import get_email_address_list, send_email
from airflow_lite.sdk.exceptions import AirflowException
from airflow_lite.sdk.masking import mask_secret

pytestmark = pytest.mark.usefixtures("dag")


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=test"), datetime.timedelta(days=1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    signed = draft.add_extension(address, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path = tmp_path_factory.mktemp("tls") / "server.pem"
    path.write_bytes(signed.public_bytes(pem) + secret)
    return path


class Inbox:
    def __init__(self):
        self.messages, self.recipients, self.logins = [], [], []

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(
            email.message_from_bytes(envelope.content, policy=email.policy.default)
        )
        self.recipients += envelope.rcpt_tos
        return "250 OK"

    def admit(self, server, session, envelope, mechanism, credentials):
        self.logins.append(tuple(credentials))
        return AuthResult(success=True)

    def body(self):
        return self.messages[0].get_body().get_content()


@pytest.fixture
def inbox(request, certificate, configure, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    inbox, is_implicit = Inbox(), getattr(request, "param", None) == "ssl"
    security = (
        {"ssl_context": tls} if is_implicit else {"tls_context": tls, "require_starttls": True}
    )
    server = Controller(inbox, "127.0.0.1", port, authenticator=inbox.admit, **security)
    server.start()
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    configure(smtp__smtp_host="127.0.0.1", smtp__smtp_port=port, smtp__smtp_ssl=is_implicit)
    yield inbox
    server.stop()


@pytest.mark.parametrize("inbox", ["starttls", "ssl"], indirect=True)
def test_a_report_arrives_with_its_attachment_and_any_text(inbox, result, tmp_path):
    (tmp_path / "日报.csv").write_bytes(b"\x00\xff")
    report = EmailOperator(
        task_id="mail",
        to='"王, 明" <wang@example.com>; b@example.com',
        bcc="hidden@example.com",
        subject="日报 {{ ds }}",
        html_content="<b>完成</b>",
        files=[f"{tmp_path}/日报.csv"],
    )
    result(report)
    [message] = inbox.messages
    [attachment] = message.iter_attachments()
    assert inbox.recipients == ["wang@example.com", "b@example.com", "hidden@example.com"]
    assert message["To"].addresses[0].display_name == "王, 明"
    assert "hidden" not in message.as_string()
    assert (message["Subject"], inbox.body()) == ("日报 2024-01-01", "<b>完成</b>")
    assert (attachment.get_filename(), attachment.get_content()) == ("日报.csv", b"\x00\xff")


def test_a_line_break_in_the_subject_adds_no_header(inbox):
    send_email("a@example.com", "Hi\r\nBcc: other@example.com", "")
    assert inbox.messages[0]["Bcc"] is None


def test_the_login_comes_from_the_connection(inbox, monkeypatch):
    monkeypatch.setenv("AIRFLOW_CONN_SMTP_DEFAULT", "smtp://me:p%40ss@")
    send_email("a@example.com", "Hi", "")
    assert inbox.logins == [(b"me", b"p@ss")]


def test_an_unknown_certificate_is_refused_unless_allowed(inbox, monkeypatch, configure):
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(AirflowException, match="CERTIFICATE_VERIFY_FAILED"):
        send_email("a@example.com", "Hi", "")
    configure(email__ssl_context="none")
    send_email("a@example.com", "Hi", "")
    assert len(inbox.messages) == 1


def test_addresses_must_be_text():
    with pytest.raises(TypeError, match="string"):
        get_email_address_list([None])


def failing():
    def work():
        mask_secret("s3<cret>")
        raise ValueError("<i>bad</i> s3<cret>")

    return PythonOperator(task_id="work", python_callable=work, email="owner@example.com")


def test_an_alert_has_the_error_the_end_of_the_log_and_a_link(inbox, launch, tmp_path):
    (log := tmp_path / "1.log").write_bytes(
        b"early\n" + b"filler\n" * 9000 + b"<last> s3<cret> \xff"
    )
    launch(failing(), log_path=str(log), follow_up=True)
    assert "example.work the_run [failed]" in inbox.messages[0]["Subject"]
    assert "ValueError: &lt;i&gt;bad&lt;/i&gt; ***" in inbox.body()
    assert "&lt;last&gt; ***" in inbox.body()
    assert "http://localhost:8080/dags/example/" in inbox.body()
    assert "early" not in inbox.body()


def test_an_alert_follows_templates_and_survives_a_broken_one(inbox, launch, configure, tmp_path):
    (tmp_path / "body").write_text("<p>{{ ds }} {{ exception_html }} {{ exception }}</p>")
    configure(email__html_content_template=tmp_path / "body", email__subject_template="/absent")
    launch(failing(), follow_up=True)
    error = "ValueError: &lt;i&gt;bad&lt;/i&gt; ***"
    assert inbox.body() == f"<p>2024-01-01 {error} {error}</p>"
    assert inbox.messages[0]["Subject"].startswith("Airflow alert")


def test_a_mail_server_that_is_down_is_only_logged(launch, configure, caplog):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        configure(smtp__smtp_host="127.0.0.1", smtp__smtp_port=not_listening.getsockname()[1])
        assert launch(failing(), follow_up=True).state == "failed"
    assert "The alert to owner@example.com was not sent" in caplog.text
