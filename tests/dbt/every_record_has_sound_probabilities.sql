select * from {{ ref('audit_probabilities') }}
where n_missing + n_out_of_range + n_not_summing_to_one + n_lost + n_doubled > 0
