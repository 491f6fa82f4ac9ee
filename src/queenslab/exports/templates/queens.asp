% N-queens completion, {{ puzzle.describe() }}. Rows and columns count from 1, with row 1 on top.
#const n = {{ puzzle.n }}.
{% for row, column in puzzle.queens %}queen({{ row + 1 }},{{ column + 1 }}).
{% endfor %}{% for row, column in puzzle.blocks %}block({{ row + 1 }},{{ column + 1 }}).
{% endfor %}{% for sum in puzzle.sums %}sum({{ sum + 2 }}).
{% endfor %}{% for difference in puzzle.differences %}difference({{ difference }}).
{% endfor %}{% for row in puzzle.weights %}{% set r = loop.index %}{% for weight in row %}weight({{ r }},{{ loop.index }},{{ weight }}). {% endfor %}
{% endfor %}
% The rules. Delete them to give the facts to an encoding of your own.
#defined block/2. #defined sum/1. #defined difference/1.
{ queen(R,1..n) } = 1 :- R = 1..n.
{% for sign, line in lines %}:- not { {% for r, c in line %}queen({{ r }},{{ c }}){{ "; " if not loop.last }}{% endfor %} } {{ sign }} 1.
{% else %}:- C = 1..n, not { queen(R,C) } = 1.
:- D = 2..2*n, 2 { queen(R,D-R) : R = 1..n }.
:- D = 1-n..n-1, 2 { queen(R,R-D) : R = 1..n }.
{% endfor -%}
:- queen(R,C), block(R,C).
:- queen(R,C), sum(R+C).
:- queen(R,C), difference(R-C).
{% if puzzle.weights %}#minimize { W,R : queen(R,C), weight(R,C,W) }.
{% endif %}#show queen/2.
