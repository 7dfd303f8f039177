{# Rows of estimator, basis, title, assumption and what the interval covers, in display order. #}
{% macro estimator_texts() %}
    {% set sampling = 'Sampling error only, which is usually the small part.' %}
    {% set whole = 'Sampling error, error in the probabilities, and a usual degree of failure in the assumption.' %}
    {% set instrument = 'Within a group, names say nothing of the outcome' %}
    {% set bases = {
        'labels': ['Every record with an outcome is labelled, so nothing is imputed and the labels are taken as true.', 'Sampling error, which is all there is.'],
        'labels_and_names': ['Whether a record is labelled may depend on its outcome, place and probabilities, but not otherwise on its group; names, and the labels of datasets that are alike, fill in where its own are few.', whole],
        'names': ['Surnames bear on the outcome mostly through the group, so the truth lies between weighting and BIRDiE, nearer to BIRDiE.', whole],
        'places': ['With no names and no labels, nothing parts the effect of a group from that of its places, so this is weighting with an interval that allows for that.', whole],
    } %}
    {% set rows = [] %}
    {% for basis, (assumption, covers) in bases.items() %}
        {% do rows.append(['adjusted', basis, 'Combined, adjusted', assumption[:-1] ~ '; and the controls shift the outcome alike in every group.', covers]) %}
    {% endfor %}
    {% for basis, (assumption, covers) in bases.items() %}
        {% do rows.append(['combined', basis, 'Combined', assumption, covers]) %}
    {% endfor %}
    {% for estimator, title, assumption in [
        ('labels_only', 'Labels only', 'The labelled records are a random sample of all records.'),
        ('weighting', 'Weighting', 'Among people with the same names and place, the group says nothing of the outcome; otherwise gaps come out too small.'),
        ('threshold', 'Threshold', 'People who are at least 80% likely to be in a group are in it, and are typical of it.'),
        ('ols', 'Least squares', 'The probabilities are calibrated and, within a group, neither names nor place say anything of the outcome.'),
        ('birdie', 'BIRDiE', instrument ~ ' once the place is known, and BISG is calibrated; small places pull it towards weighting.'),
        ('birdie_me', 'BIRDiE with measurement error', instrument ~ ' once the place is known, and census counts are a noisy sample.'),
        ('birdie_mixed', 'BIRDiE, partially pooled', instrument ~ ' once the place is known, and places differ only modestly.'),
        ('birdie_pooled', 'BIRDiE, pooled', instrument ~ ', and nor does the place.'),
        ('birdie_linear', 'BIRDiE, linear', instrument ~ ', nor does the place, and the outcome is normal with one variance.'),
    ] %}
        {% do rows.append([estimator, '', title, assumption, sampling]) %}
    {% endfor %}
    {% for row in rows %}
        {% do row.append(loop.index) %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}
