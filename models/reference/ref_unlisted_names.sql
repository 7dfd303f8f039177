select * from {{ ref('ref_names') }}
where name_key = '*'
