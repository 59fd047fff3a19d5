"""The settings in [celery] and [kubernetes_executor]."""

from airflow_lite.config.option import (
    Option,
    boolean,
    expanded,
    optional,
    seconds,
    whole_number,
    words,
)


class ExecutorSettings:
    broker_url = Option(
        "celery.broker_url", str, "", "The URL of Redis or RabbitMQ.", is_secret=True
    )
    worker_concurrency = Option(
        "celery.worker_concurrency celery.celeryd_concurrency",
        whole_number,
        "16",
        "Most tasks that one worker runs at once.",
    )
    broker_ssl_active = Option(
        "celery.ssl_active", boolean, "False", "Whether the broker uses TLS."
    )
    broker_ssl_cacert = Option("celery.ssl_cacert", expanded, "", "The authority that signed it.")
    broker_ssl_cert = Option("celery.ssl_cert", expanded, "", "The certificate to show it.")
    broker_ssl_key = Option("celery.ssl_key", expanded, "", "The file with that one's key.")

    pod_template_file = Option(
        "kubernetes_executor.pod_template_file kubernetes.pod_template_file",
        expanded,
        "",
        "A YAML file with the pod that tasks run in.",
    )
    worker_container_repository = Option(
        "kubernetes_executor.worker_container_repository kubernetes.worker_container_repository",
        str,
        "",
        "An image, which replaces the template's.",
    )
    worker_container_tag = Option(
        "kubernetes_executor.worker_container_tag kubernetes.worker_container_tag",
        str,
        "latest",
        "That image's tag.",
    )
    kubernetes_namespace = Option(
        "kubernetes_executor.namespace kubernetes.namespace", str, "default", "Where pods are made."
    )
    kubernetes_more_namespaces = Option(
        "kubernetes_executor.multi_namespace_mode_namespace_list",
        words,
        "",
        "Other namespaces that tasks choose, in which a new scheduler looks for pods too.",
    )
    kubernetes_in_cluster = Option(
        "kubernetes_executor.in_cluster kubernetes.in_cluster",
        boolean,
        "True",
        "Whether the scheduler is in a pod, and uses its service account.",
    )
    kubernetes_config_file = Option(
        "kubernetes_executor.config_file kubernetes.config_file",
        expanded,
        "",
        "Otherwise, the kubeconfig file. Empty is the client's default.",
    )
    kubernetes_context = Option(
        "kubernetes_executor.cluster_context kubernetes.cluster_context",
        optional,
        "",
        "The context in that file.",
    )
    kubernetes_verify_ssl = Option(
        "kubernetes_executor.verify_ssl kubernetes.verify_ssl",
        boolean,
        "True",
        "Whether the API server's certificate is checked.",
    )
    delete_pods = Option(
        "kubernetes_executor.delete_worker_pods kubernetes.delete_worker_pods",
        boolean,
        "True",
        "Whether pods that have ended are deleted.",
    )
    delete_failed_pods = Option(
        "kubernetes_executor.delete_worker_pods_on_failure "
        "kubernetes.delete_worker_pods_on_failure",
        boolean,
        "False",
        "Also those that crashed or were evicted. A task's own failure does not count.",
    )
    pod_pending_timeout = Option(
        "kubernetes_executor.worker_pods_pending_timeout kubernetes.worker_pods_pending_timeout",
        seconds,
        "300",
        "Seconds after which a pod that has not started fails its try.",
    )
    pod_fatal_reasons = Option(
        "kubernetes_executor.worker_pod_pending_fatal_container_state_reasons",
        words,
        "CreateContainerConfigError,CreateContainerError,ErrImageNeverPull,ErrImagePull,"
        "ImageInspectError,ImagePullBackOff,InvalidImageName",
        "Why a container may wait that fails its try at once.",
    )
