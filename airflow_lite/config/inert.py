"""The names of Airflow's settings, from 1.10 to 3.4, that have no meaning here.

Knowing them lets a whole airflow.cfg be accepted while a mistyped key is not. A key that
`Settings` declares, or that `refusals` names, is dealt with there, whether or not it is listed.
"""

KEYS_BY_SECTION = {
    "admin": """
        hide_sensitive_variable_fields
    """,
    "api": """
        access_control_allow_headers access_control_allow_methods access_control_allow_origin_regex
        access_control_allow_origins auth_backend auth_backends auto_refresh_interval
        client_ssl_cert client_ssl_key client_use_public_certs dag_cache_size dag_cache_ttl
        default_wrap enable_experimental_api enable_swagger_ui enable_xcom_deserialize_support
        expose_config expose_stacktrace fallback_page_limit google_key_path google_oauth2_audience
        grid_view_sorting_order hide_paused_dags_by_default host instance_name log_config
        log_fetch_timeout_sec log_stream_buffer_size maximum_page_limit port regexp_query_timeout
        require_confirmation_dag_change server_type ssl_ca_file ssl_cert ssl_cert_reqs ssl_ciphers
        ssl_key theme worker_refresh_batch_size worker_refresh_interval worker_timeout workers
    """,
    "core": """
        airflow_home allow_double_dot_in_ids allowed_deserialization_classes
        allowed_deserialization_classes_regexp asset_manager_class asset_manager_kwargs auth_manager
        check_slas colored_console_log colored_formatter_class colored_log_format
        compress_serialized_dags daemon_umask dag_file_processor_timeout
        dag_processor_manager_log_location dagbag_import_error_traceback_depth
        dagbag_import_error_tracebacks database_access_isolation dataset_manager_class
        dataset_manager_kwargs default_impersonation donot_pickle enable_xcom_pickling
        encrypt_s3_logs execute_tasks_new_python_interpreter execution_api_server_url
        fab_logging_level hide_sensitive_var_conn_fields hostname_callable internal_api_secret_key
        internal_api_url lazy_discover_providers lazy_load_plugins load_default_connections
        load_examples log_processor_filename_template logging_config_class max_db_retries
        max_num_rendered_ti_fields_per_task might_contain_dag_callable
        min_serialized_dag_fetch_interval min_serialized_dag_update_interval mp_forkserver_preload
        mp_start_method multi_team num_dag_runs_to_retain_rendered_fields remote_base_log_folder
        remote_log_conn_id remote_logging rerun_with_latest_version s3_log_folder secure_mode
        security simple_auth_manager_all_admins simple_auth_manager_passwords_file
        simple_auth_manager_users simple_log_format sql_alchemy_connect_args
        sql_alchemy_max_overflow sql_alchemy_pool_enabled sql_alchemy_pool_pre_ping
        sql_alchemy_pool_recycle sql_alchemy_pool_size sql_alchemy_reconnect_timeout
        sql_alchemy_schema sql_engine_collation_for_ids sql_engine_encoding store_dag_code
        store_serialized_dags strict_dataset_uri_validation task_log_prefix_template task_log_reader
        task_runner task_success_overtime team_name_cache_ttl test_connection unit_test_mode
        worker_precheck xcom_backend
    """,
    "dag_processor": """
        bundle_refresh_check_interval dag_bundle_config_list dag_bundle_storage_path
        dag_file_processor_timeout dag_importer_configs dag_version_inflation_check_level
        disable_bundle_versioning file_parsing_sort_mode health_check_threshold
        max_callbacks_per_loop parsing_pre_import_modules print_stats_interval
        stale_bundle_cleanup_age_threshold stale_bundle_cleanup_interval
        stale_bundle_cleanup_min_versions stale_dag_threshold
    """,
    "database": """
        alembic_ini_file_path check_migrations external_db_managers load_default_connections
        max_db_retries migration_batch_size sql_alchemy_conn_async sql_alchemy_connect_args
        sql_alchemy_connect_args_async sql_alchemy_engine_args sql_alchemy_max_overflow
        sql_alchemy_pool_enabled sql_alchemy_pool_pre_ping sql_alchemy_pool_recycle
        sql_alchemy_pool_size sql_alchemy_schema sql_alchemy_session_maker
        sql_engine_collation_for_ids sql_engine_encoding
    """,
    "email": """
        default_email_on_failure default_email_on_retry
    """,
    "logging": """
        callsite_parameters celery_logging_level celery_stdout_stderr_separation
        color_log_error_keywords color_log_warning_keywords colored_console_log
        colored_formatter_class colored_log_format dag_processor_child_process_log_directory
        dag_processor_log_format dag_processor_log_target dag_processor_manager_log_location
        dag_processor_manager_log_stdout delete_local_logs enable_task_context_logger
        encrypt_s3_logs extra_logger_names fab_logging_level file_task_handler_new_file_permissions
        file_task_handler_new_folder_permissions google_key_path interleave_timestamp_parser
        json_logs log_formatter_class log_processor_filename_template log_timestamp_format
        logging_config_class min_length_masked_secret namespace_levels remote_base_log_folder
        remote_log_conn_id remote_logging remote_task_handler_kwargs secret_mask_adapter
        simple_log_format task_log_prefix_template task_log_reader task_logs_to_stdout
        trigger_log_server_port use_historical_filename_templates uvicorn_logging_level
        worker_log_server_port
    """,
    "metrics": """
        dag_tags_in_metrics legacy_names_on metrics_use_pattern_match otel_debugging_on otel_host
        otel_interval_milliseconds otel_on otel_port otel_prefix otel_service otel_ssl_active
        stat_name_handler statsd_custom_client_path statsd_datadog_enabled
        statsd_datadog_metrics_tags statsd_datadog_tags statsd_disabled_tags
        statsd_influxdb_enabled statsd_socket_path timer_unit_consistency
    """,
    "operators": """
        allow_illegal_arguments default_cpus default_disk default_gpus default_ram
    """,
    "scheduler": """
        allow_trigger_in_future authenticate batch_asset_events child_process_log_directory
        clean_tis_without_dagrun_interval create_delta_data_intervals dag_cache_size dag_cache_ttl
        dag_stale_not_seen_duration dagrun_metrics_interval dagrun_metrics_per_dag_id
        deactivate_stale_dags_interval dependency_detector enable_health_check enable_tracemalloc
        file_parsing_sort_mode ignore_first_depends_on_past_by_default job_heartbeat_sec
        local_task_job_heartbeat_sec max_callbacks_per_loop max_dagruns_per_loop_to_schedule
        max_dagruns_to_create_per_loop max_tis_per_query min_file_parsing_loop_time num_runs
        only_idle orphaned_tasks_check_interval parsing_cleanup_interval parsing_pre_import_modules
        partition_mapper_max_downstream_keys pending_partitioned_dag_run_timeout
        pool_metrics_interval print_stats_interval processor_poll_interval run_duration
        schedule_after_task_execution scheduler_health_check_server_host
        scheduler_health_check_server_port scheduler_health_check_threshold scheduler_heartbeat_sec
        scheduler_idle_sleep_time stale_dag_threshold standalone_dag_processor
        statsd_custom_client_path
        task_instance_heartbeat_sec task_instance_heartbeat_timeout_detection_interval
        task_queued_timeout_check_interval ti_metrics_interval trigger_timeout_check_interval
        use_job_schedule use_row_level_locking zombie_detection_interval
    """,
    "secrets": """
        backend backend_kwargs cache_ttl_seconds use_cache
    """,
    "sensors": "",
    "smtp": "",
    "triggerer": """
        blocked_main_thread_warning_threshold capacity default_capacity job_heartbeat_sec
        max_trigger_to_select_per_loop on_kill_timeout queues_enabled runner_health_check_threshold
        shared_stream_ack_timeout shared_stream_cohort_grace_period
        shared_stream_subscriber_queue_size triggerer_health_check_threshold
        unreferenced_triggers_cleanup_batch_size
    """,
    "webserver": """
        access_denied_message access_logfile access_logformat allow_raw_html_descriptions
        allowed_payload_size analytics_id analytics_tool analytics_url audit_view_excluded_events
        audit_view_included_events auth_backend auth_rate_limit auth_rate_limited authenticate
        auto_refresh_interval caching_hash_method config_file cookie_samesite cookie_secure
        dag_default_view dag_orientation default_dag_run_display_number default_ui_timezone
        default_wrap demo_mode enable_proxy_fix enable_swagger_ui error_logfile expose_config
        expose_hostname expose_stacktrace filter_by_owner force_log_out_after
        grid_view_sorting_order hide_paused_dags_by_default instance_name instance_name_has_markup
        log_animation_speed log_auto_tailing_offset log_fetch_delay_sec log_fetch_timeout_sec
        max_form_memory_size max_form_parts navbar_color navbar_hover_color navbar_logo_text_color
        navbar_text_color navbar_text_hover_color num_recent_configurations_for_trigger owner_mode
        page_size proxy_fix_x_for proxy_fix_x_host proxy_fix_x_port proxy_fix_x_prefix
        proxy_fix_x_proto rbac reload_on_plugin_change require_confirmation_dag_change
        run_internal_api session_backend session_lifetime_days session_lifetime_minutes
        show_recent_stats_for_completed_runs show_trigger_form_if_no_params update_fab_perms
        warn_deployment_exposure web_server_host web_server_master_timeout web_server_port
        web_server_ssl_cert web_server_ssl_key web_server_worker_timeout worker_class
        worker_refresh_batch_size worker_refresh_interval workers x_frame_enabled
    """,
}

OTHER_SECTIONS = """
    api_auth atlas aws callbacks celery celery_broker_transport_options celery_kubernetes_executor
    cli common.io connection_test dask debug elasticsearch elasticsearch_configs execution_api fab
    github_enterprise hive imap kerberos kubernetes kubernetes_annotations
    kubernetes_environment_variables kubernetes_executor kubernetes_labels kubernetes_node_selectors
    kubernetes_secrets ldap lineage local_kubernetes_executor mesos openlineage opensearch
    opensearch_configs profiling sdk sentry smart_sensor smtp_provider standard state_store
    traces workers
"""
"""Those of providers and of parts that are not here. Their keys are not checked."""
