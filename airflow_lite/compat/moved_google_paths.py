"""Where the Google modules of `airflow.contrib` have gone, in the form of `moved_paths`."""

FROM_CONTRIB = {
    "hooks.bigquery_hook": "google.cloud.hooks.bigquery",
    "hooks.datastore_hook": "google.cloud.hooks.datastore",
    "hooks.gcp_api_base_hook": "google.common.hooks.base_google GoogleCloudBaseHook=GoogleBaseHook",
    "hooks.gcp_bigtable_hook": "google.cloud.hooks.bigtable",
    "hooks.gcp_cloud_build_hook": "google.cloud.hooks.cloud_build",
    "hooks.gcp_compute_hook": "google.cloud.hooks.compute GceHook=ComputeEngineHook",
    "hooks.gcp_container_hook": "google.cloud.hooks.kubernetes_engine GKEClusterHook=GKEHook",
    "hooks.gcp_dataflow_hook": "google.cloud.hooks.dataflow DataFlowHook=DataflowHook",
    "hooks.gcp_dataproc_hook": "google.cloud.hooks.dataproc DataProcHook=DataprocHook",
    "hooks.gcp_dlp_hook": "google.cloud.hooks.dlp",
    "hooks.gcp_function_hook": "google.cloud.hooks.functions GcfHook=CloudFunctionsHook",
    "hooks.gcp_kms_hook": "google.cloud.hooks.kms GoogleCloudKMSHook=CloudKMSHook",
    "hooks.gcp_natural_language_hook": "google.cloud.hooks.natural_language",
    "hooks.gcp_pubsub_hook": "google.cloud.hooks.pubsub",
    "hooks.gcp_spanner_hook": "google.cloud.hooks.spanner CloudSpannerHook=SpannerHook",
    "hooks.gcp_speech_to_text_hook": "google.cloud.hooks.speech_to_text",
    "hooks.gcp_sql_hook": "google.cloud.hooks.cloud_sql CloudSqlHook=CloudSQLHook "
    "CloudSqlDatabaseHook=CloudSQLDatabaseHook",
    "hooks.gcp_text_to_speech_hook": "google.cloud.hooks.text_to_speech",
    "hooks.gcp_transfer_hook": "google.cloud.hooks.cloud_storage_transfer_service "
    "GCPTransferServiceHook=CloudDataTransferServiceHook",
    "hooks.gcp_translate_hook": "google.cloud.hooks.translate",
    "hooks.gcp_video_intelligence_hook": "google.cloud.hooks.video_intelligence",
    "hooks.gcp_vision_hook": "google.cloud.hooks.vision",
    "hooks.gcs_hook": "google.cloud.hooks.gcs GoogleCloudStorageHook=GCSHook",
    "hooks.gdrive_hook": "google.suite.hooks.drive",
    "operators.adls_to_gcs": "google.cloud.transfers.adls_to_gcs "
    "AdlsToGoogleCloudStorageOperator=ADLSToGCSOperator",
    "operators.bigquery_check_operator operators.bigquery_get_data operators.bigquery_operator "
    "operators.bigquery_table_delete_operator": "google.cloud.operators.bigquery "
    "BigQueryTableDeleteOperator=BigQueryDeleteTableOperator",
    "operators.bigquery_to_bigquery": "google.cloud.transfers.bigquery_to_bigquery",
    "operators.bigquery_to_gcs": "google.cloud.transfers.bigquery_to_gcs "
    "BigQueryToCloudStorageOperator=BigQueryToGCSOperator",
    "operators.bigquery_to_mysql_operator": "google.cloud.transfers.bigquery_to_mysql",
    "operators.cassandra_to_gcs": "google.cloud.transfers.cassandra_to_gcs "
    "CassandraToGoogleCloudStorageOperator=CassandraToGCSOperator",
    "operators.dataflow_operator": "google.cloud.operators.dataflow "
    "DataflowTemplateOperator=DataflowTemplatedJobStartOperator",
    "operators.dataproc_operator": "google.cloud.operators.dataproc "
    "DataprocClusterCreateOperator=DataprocCreateClusterOperator "
    "DataprocClusterDeleteOperator=DataprocDeleteClusterOperator "
    "DataProcJobBaseOperator=DataprocJobBaseOperator "
    "DataprocWorkflowTemplateInstantiateOperator=DataprocInstantiateWorkflowTemplateOperator "
    "DataprocWorkflowTemplateInstantiateInlineOperator=DataprocInstantiateInlineWorkflowTemplateOperator",
    "operators.datastore_export_operator "
    "operators.datastore_import_operator": "google.cloud.operators.datastore "
    "DatastoreExportOperator=CloudDatastoreExportEntitiesOperator "
    "DatastoreImportOperator=CloudDatastoreImportEntitiesOperator",
    "operators.file_to_gcs": "google.cloud.transfers.local_to_gcs "
    "FileToGoogleCloudStorageOperator=LocalFilesystemToGCSOperator",
    "operators.gcp_bigtable_operator": "google.cloud.operators.bigtable",
    "operators.gcp_cloud_build_operator": "google.cloud.operators.cloud_build",
    "operators.gcp_compute_operator": "google.cloud.operators.compute "
    "GceInstanceStartOperator=ComputeEngineStartInstanceOperator "
    "GceInstanceStopOperator=ComputeEngineStopInstanceOperator "
    "GceSetMachineTypeOperator=ComputeEngineSetMachineTypeOperator",
    "operators.gcp_container_operator": "google.cloud.operators.kubernetes_engine "
    "GKEPodOperator=GKEStartPodOperator GKEClusterCreateOperator=GKECreateClusterOperator "
    "GKEClusterDeleteOperator=GKEDeleteClusterOperator",
    "operators.gcp_dlp_operator": "google.cloud.operators.dlp",
    "operators.gcp_function_operator": "google.cloud.operators.functions "
    "GcfFunctionDeployOperator=CloudFunctionDeployFunctionOperator "
    "GcfFunctionDeleteOperator=CloudFunctionDeleteFunctionOperator",
    "operators.gcp_natural_language_operator": "google.cloud.operators.natural_language",
    "operators.gcp_spanner_operator": "google.cloud.operators.spanner",
    "operators.gcp_speech_to_text_operator": "google.cloud.operators.speech_to_text",
    "operators.gcp_sql_operator": "google.cloud.operators.cloud_sql "
    "CloudSqlInstanceExportOperator=CloudSQLExportInstanceOperator "
    "CloudSqlInstanceImportOperator=CloudSQLImportInstanceOperator "
    "CloudSqlQueryOperator=CloudSQLExecuteQueryOperator",
    "operators.gcp_text_to_speech_operator": "google.cloud.operators.text_to_speech",
    "operators.gcp_transfer_operator": "google.cloud.operators.cloud_storage_transfer_service "
    "S3ToGoogleCloudStorageTransferOperator=CloudDataTransferServiceS3ToGCSOperator "
    "GoogleCloudStorageToGoogleCloudStorageTransferOperator=CloudDataTransferServiceGCSToGCSOperator",
    "operators.gcp_translate_operator": "google.cloud.operators.translate",
    "operators.gcp_translate_speech_operator": "google.cloud.operators.translate_speech",
    "operators.gcp_video_intelligence_operator": "google.cloud.operators.video_intelligence",
    "operators.gcp_vision_operator": "google.cloud.operators.vision",
    "operators.gcs_acl_operator": "google.cloud.operators.gcs "
    "GoogleCloudStorageBucketCreateAclEntryOperator=GCSBucketCreateAclEntryOperator "
    "GoogleCloudStorageObjectCreateAclEntryOperator=GCSObjectCreateAclEntryOperator",
    "operators.gcs_delete_operator operators.gcs_list_operator "
    "operators.gcs_operator": "google.cloud.operators.gcs "
    "GoogleCloudStorageDeleteOperator=GCSDeleteObjectsOperator "
    "GoogleCloudStorageListOperator=GCSListObjectsOperator "
    "GoogleCloudStorageCreateBucketOperator=GCSCreateBucketOperator",
    "operators.gcs_download_operator": "google.cloud.transfers.gcs_to_local "
    "GoogleCloudStorageDownloadOperator=GCSToLocalFilesystemOperator",
    "operators.gcs_to_bq": "google.cloud.transfers.gcs_to_bigquery "
    "GoogleCloudStorageToBigQueryOperator=GCSToBigQueryOperator",
    "operators.gcs_to_gcs": "google.cloud.transfers.gcs_to_gcs "
    "GoogleCloudStorageToGoogleCloudStorageOperator=GCSToGCSOperator",
    "operators.gcs_to_gdrive_operator": "google.suite.transfers.gcs_to_gdrive "
    "GcsToGDriveOperator=GCSToGoogleDriveOperator",
    "operators.mssql_to_gcs": "google.cloud.transfers.mssql_to_gcs "
    "MsSqlToGoogleCloudStorageOperator=MSSQLToGCSOperator",
    "operators.mysql_to_gcs": "google.cloud.transfers.mysql_to_gcs "
    "MySqlToGoogleCloudStorageOperator=MySQLToGCSOperator",
    "operators.postgres_to_gcs_operator": "google.cloud.transfers.postgres_to_gcs "
    "PostgresToGoogleCloudStorageOperator=PostgresToGCSOperator",
    "operators.pubsub_operator": "google.cloud.operators.pubsub "
    "PubSubPublishOperator=PubSubPublishMessageOperator "
    "PubSubTopicCreateOperator=PubSubCreateTopicOperator "
    "PubSubSubscriptionCreateOperator=PubSubCreateSubscriptionOperator "
    "PubSubTopicDeleteOperator=PubSubDeleteTopicOperator "
    "PubSubSubscriptionDeleteOperator=PubSubDeleteSubscriptionOperator",
    "operators.s3_to_gcs_operator": "google.cloud.transfers.s3_to_gcs "
    "S3ToGoogleCloudStorageOperator=S3ToGCSOperator",
    "operators.sql_to_gcs": "google.cloud.transfers.sql_to_gcs "
    "BaseSQLToGoogleCloudStorageOperator=BaseSQLToGCSOperator",
    "secrets.gcp_secrets_manager": "google.cloud.secrets.secret_manager "
    "CloudSecretsManagerBackend=CloudSecretManagerBackend",
    "sensors.bigquery_sensor": "google.cloud.sensors.bigquery "
    "BigQueryTableSensor=BigQueryTableExistenceSensor",
    "sensors.gcp_transfer_sensor": "google.cloud.sensors.cloud_storage_transfer_service "
    "GCPTransferServiceWaitForJobStatusSensor=CloudDataTransferServiceJobStatusSensor",
    "sensors.gcs_sensor": "google.cloud.sensors.gcs "
    "GoogleCloudStorageObjectSensor=GCSObjectExistenceSensor "
    "GoogleCloudStorageObjectUpdatedSensor=GCSObjectUpdateSensor "
    "GoogleCloudStoragePrefixSensor=GCSObjectsWithPrefixExistenceSensor "
    "GoogleCloudStorageUploadSessionCompleteSensor=GCSUploadSessionCompleteSensor",
    "sensors.pubsub_sensor": "google.cloud.sensors.pubsub",
}
