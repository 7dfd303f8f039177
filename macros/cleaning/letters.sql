{#
    Text as upper-case words with one space between them. Accents and apostrophes go, other
    punctuation parts words, and letters of every script stay. So do the marks listed in `keep`.
#}
{% macro words(text, keep='') %}
    {% set letters = 'A-Z0-9\u00c0-\u00d6\u00d8-\u1fff\u2c00-\u2dff\u3005\u3041-\u30fa\u30fc-\ud7ff\uf900-\ufdff\ufe70-\ufefc\U00020000-\U000323af' %}
    {% set upper = onomast.upper(text) %}
    {% set folded %}
        case when {{ onomast.matches(text, '[^ -&(->@-_a-~]') }} then {{ onomast.plain_letters(upper) }} else {{ upper }} end
    {% endset %}
    {{ return('trim(' ~ onomast.substitute(folded, '[^' ~ letters ~ keep ~ ']+', ' ') ~ ')') }}
{% endmacro %}

{# The same with no spaces: the form in which names and places are looked up. #}
{% macro lookup_key(text) %}
    {# Nearly all are plain already, and are spared the cleaning. #}
    {% set cleaned = "replace(" ~ onomast.words(text) ~ ", ' ', '')" %}
    {{ return('case when ' ~ onomast.matches(text, '^[A-Z0-9]*$') ~ ' then ' ~ text ~ ' else ' ~ cleaned ~ ' end') }}
{% endmacro %}

{# Upper-case text without accents. A table, because not every engine can decompose Unicode. #}
{% macro plain_letters(text) %}
    {% set forms = {
        'A': 'ÀÁÂÃÄÅĀĂĄǍǞǠǺȀȂȦḀẠẢẤẦẨẪẬẮẰẲẴẶ',
        'B': 'ḂḄḆ',
        'C': 'ÇĆĈĊČḈ',
        'D': 'ĎḊḌḎḐḒĐÐ',
        'E': 'ÈÉÊËĒĔĖĘĚȄȆȨḔḖḘḚḜẸẺẼẾỀỂỄỆ',
        'F': 'Ḟ',
        'G': 'ĜĞĠĢǦǴḠ',
        'H': 'ĤȞḢḤḦḨḪĦ',
        'I': 'ÌÍÎÏĨĪĬĮİǏȈȊḬḮỈỊ',
        'J': 'Ĵ',
        'K': 'ĶǨḰḲḴ',
        'L': 'ĹĻĽḶḸḺḼŁĿ',
        'M': 'ḾṀṂ',
        'N': 'ÑŃŅŇǸṄṆṈṊ',
        'O': 'ÒÓÔÕÖŌŎŐƠǑǪǬȌȎȪȬȮȰṌṎṐṒỌỎỐỒỔỖỘỚỜỞỠỢØ',
        'P': 'ṔṖ',
        'R': 'ŔŖŘȐȒṘṚṜṞ',
        'S': 'ŚŜŞŠȘṠṢṤṦṨ',
        'T': 'ŢŤȚṪṬṮṰŦ',
        'U': 'ÙÚÛÜŨŪŬŮŰŲƯǓǕǗǙǛȔȖṲṴṶṸṺỤỦỨỪỬỮỰ',
        'V': 'ṼṾ',
        'W': 'ŴẀẂẄẆẈ',
        'X': 'ẊẌ',
        'Y': 'ÝŶŸȲẎỲỴỶỸ',
        'Z': 'ŹŻŽẐẒẔ',
        'Α': 'Ά',
        'Ε': 'Έ',
        'Η': 'Ή',
        'Ι': 'ΊΪ',
        'Ο': 'Ό',
        'Υ': 'ΎΫ',
        'Ω': 'Ώ',
        'І': 'Ї',
        'Е': 'Ё',
        'И': 'Й',
        'У': 'Ў',
        '-': '\u2010\u2011\u2012\u2013\u2014\uff0d',
        ',': '\uff0c',
        '&': '\uff06',
    } %}
    {% set table = namespace(old='ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ０１２３４５６７８９', new='ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789') %}
    {% for plain, marked in forms.items() %}
        {% set table.old = table.old ~ marked %}
        {% set table.new = table.new ~ plain * marked | length %}
    {% endfor %}

    {# Apostrophes, marks of a lost letter, invisible characters and combining accents. #}
    {% set silent = "['`?\u00b4\u02b9-\u02bf\u2018\u2019\u2032\uff07\ufffd\u00ad\u200b-\u200f\u2060\ufeff\u0300-\u036f]" %}
    {% set sql = namespace(text="translate(" ~ text ~ ", '" ~ table.old ~ "', '" ~ table.new ~ "')") %}
    {% for pair, plain in {'ẞ': 'SS', 'ß': 'SS', 'Æ': 'AE', 'Œ': 'OE', 'Þ': 'TH'}.items() %}
        {% set sql.text = "replace(" ~ sql.text ~ ", '" ~ pair ~ "', '" ~ plain ~ "')" %}
    {% endfor %}
    {{ return(onomast.substitute(sql.text, silent)) }}
{% endmacro %}
