"""The parts of a pod as Airflow 1.10 described them, as the Kubernetes client's own models."""

from typing import Any

from kubernetes.client import models


class Volume(models.V1Volume):
    def __init__(self, name: str, configs: dict[str, Any]) -> None:
        """`configs` is spelt as in a manifest, such as `{"emptyDir": {}}`."""
        fields = {spelling: field for field, spelling in self.attribute_map.items()}
        super().__init__(name=name, **{fields.get(key, key): part for key, part in configs.items()})


class VolumeMount(models.V1VolumeMount):
    def __init__(
        self, name: str, mount_path: str, sub_path: str | None = None, read_only: bool = False
    ) -> None:
        super().__init__(name=name, mount_path=mount_path, sub_path=sub_path, read_only=read_only)


class Port(models.V1ContainerPort):
    def __init__(self, name: str | None = None, container_port: int | None = None) -> None:
        super().__init__(name=name, container_port=container_port)


class PodRuntimeInfoEnv(models.V1EnvVar):
    def __init__(self, name: str, field_path: str) -> None:
        source = models.V1ObjectFieldSelector(field_path=field_path)
        super().__init__(name=name, value_from=models.V1EnvVarSource(field_ref=source))


class Resources(models.V1ResourceRequirements):
    def __init__(self, **amounts: Any) -> None:
        """Takes `request_memory`, `limit_cpu`, `limit_gpu`, `limit_ephemeral_storage` and so on."""
        sides: dict[str, dict[str, Any]] = {"request": {}, "limit": {}}
        for name, amount in amounts.items():
            side, _, kind = name.partition("_")
            if side not in sides:
                raise TypeError(
                    f"A pod's resources have no {name!r}. Give a V1ResourceRequirements as "
                    "container_resources."
                )
            if amount is not None:
                resource = "nvidia.com/gpu" if kind == "gpu" else kind.replace("_", "-")
                sides[side][resource] = str(amount)
        super().__init__(requests=sides["request"], limits=sides["limit"])
