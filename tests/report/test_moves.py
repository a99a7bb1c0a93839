from planexec.plan.document import Move
from planexec.report.moves import moved
from planexec.report.rendering import render


def moves(old_template, old, new_template, new):
    old, new = {"t": old}, {"t": new}
    return moved(render(old_template, old, {}, ""), old, render(new_template, new, {}, ""), new)


def test_table_rows_are_matched_by_label_not_position(source):
    old = source({"region": ["North", "South", "West"], "revenue": [10.0, 20.0, 5.0]})
    new = source({"region": ["East", "South", "North"], "revenue": [7.0, 25.0, 10.0]})
    assert moves("{{ t }}", old, "{{ t }}", new) == [
        Move("Result · East (new row)", "—", "revenue 7"),
        Move("Result · South · revenue", "20", "25"),
        Move("Result · West (row gone)", "revenue 5", "—"),
    ]


def test_moves_are_found_when_the_wording_changed(source):
    old = source({"region": ["North", "South", "West"], "revenue": [1000, 20, 1]})
    new = source({"region": ["North", "South", "West"], "revenue": [1500, 30, 2]})
    found = moves("North sold 1k.", old, '{{ t[region="South"].revenue }} came from South.', new)
    assert [(move.old, move.new) for move in found] == [("1,000", "1,500"), ("20", "30")]


def test_a_new_winner_is_a_move_and_float_noise_is_not(source):
    old = source({"region": ["North"], "share": [0.3]})
    new = source({"region": ["South"], "share": [0.1 + 0.2]})
    template = "{{ t.region }} has {{ t.share:.0% }}"
    assert moves(template, old, template, new) == [Move("Result · region", "North", "South")]


def test_a_move_hidden_by_rounding_is_shown_in_full(source):
    old, new = source({"value": [1.21]}), source({"value": [1.24]})
    assert moves("{{ t:.1f }}", old, "{{ t:.1f }}", new) == [Move("Result", "1.21", "1.24")]


def test_every_point_of_a_chart_counts_and_the_list_is_capped(source):
    def chart(ys):
        return source({"x": range(200), "y": ys}, "chart", code="{type: line, x: x, y: y}")

    flat = chart([1] * 200)
    assert moves("{{ t }}", flat, "{{ t }}", chart([1] * 199 + [2])) == [
        Move("Result · 199 · y", "1", "2")
    ]
    many = moves("{{ t }}", flat, "{{ t }}", chart([2] * 200))
    assert (len(many), many[-1].label) == (50, "… and 151 more")
