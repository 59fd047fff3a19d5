"""The settings in [email] and [smtp]."""

from airflow_lite.config.option import (
    Option,
    boolean,
    expanded,
    one_of,
    optional,
    seconds,
    whole_number,
)


class MailSettings:
    email_backend = Option(
        "email.email_backend",
        optional,
        "",
        "The dotted path of your own function that sends email. Empty sends by SMTP.",
    )
    email_conn_id = Option(
        "email.email_conn_id", str, "smtp_default", "The Connection with the mail server's login."
    )
    from_email = Option(
        "email.from_email smtp.smtp_mail_from", str, "airflow@example.com", "The sender of email."
    )
    email_subject_template = Option(
        "email.subject_template", expanded, "", "A Jinja file for the subject of an alert."
    )
    email_content_template = Option(
        "email.html_content_template", expanded, "", "A Jinja file for the body of an alert."
    )
    email_ssl_context = Option(
        "email.ssl_context",
        one_of("default", "none"),
        "default",
        "default verifies the mail server's certificate; none accepts any.",
    )

    smtp_host = Option("smtp.smtp_host", str, "localhost", "The mail server.")
    smtp_port = Option("smtp.smtp_port", whole_number, "25", "The mail server's port.")
    smtp_starttls = Option(
        "smtp.smtp_starttls", boolean, "True", "Whether to switch to TLS after connecting."
    )
    smtp_ssl = Option(
        "smtp.smtp_ssl", boolean, "False", "Whether to use TLS from the start, as on port 465."
    )
    smtp_user = Option("smtp.smtp_user", optional, "", "The login, if no Connection gives one.")
    smtp_password = Option(
        "smtp.smtp_password", optional, "", "The password of smtp_user.", is_secret=True
    )
    smtp_timeout = Option("smtp.smtp_timeout", seconds, "30", "Seconds to wait for the server.")
    smtp_retry_limit = Option(
        "smtp.smtp_retry_limit", whole_number, "5", "Attempts to reach a server that hangs up."
    )
