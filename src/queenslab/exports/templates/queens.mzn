% N-queens completion, {{ puzzle.describe() }}. Rows and columns count from 1, with row 1 on top.
include "alldifferent.mzn";

int: n = {{ puzzle.n }};
array[1..n] of var 1..n: q;  % The column of each row's queen.

constraint alldifferent(q);
{% for sign, line in lines %}constraint sum([{% for r, c in line %}q[{{ r }}] = {{ c }}{{ ", " if not loop.last }}{% endfor %}]) {{ sign }} 1;
{% else %}constraint alldifferent([q[r] + r | r in 1..n]);
constraint alldifferent([q[r] - r | r in 1..n]);
{% endfor -%}
{% for row, column in puzzle.queens %}constraint q[{{ row + 1 }}] = {{ column + 1 }};
{% endfor %}{% for row, column in puzzle.blocks %}constraint q[{{ row + 1 }}] != {{ column + 1 }};
{% endfor %}{% for sum in puzzle.sums %}constraint forall(r in 1..n)(r + q[r] != {{ sum + 2 }});
{% endfor %}{% for each in puzzle.differences %}constraint forall(r in 1..n)(r - q[r] != {{ each }});
{% endfor %}
{% if puzzle.weights %}array[1..n, 1..n] of int: weight = [{% for row in puzzle.weights %}| {{ row | join(", ") }}
  {% endfor %}|];
solve minimize sum(r in 1..n)(weight[r, q[r]]);
{%- else %}solve :: int_search(q, first_fail, indomain_min) satisfy;{% endif %}
