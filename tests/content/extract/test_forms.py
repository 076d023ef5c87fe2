from tabside.content.extract.html import extract

MARKUP = """<h1>Shop</h1><p>Welcome.</p>
<form role="search"><input name="words"></form>
<h2>Book a table</h2>
<form id="book">
  <label for="n">Your name *</label><input id="n" name="guest">
  <input name="mail" type="EMAIL" placeholder="E-mail">
  <label>Room <select name="room"><option value="">Pick
    <option value="in">Inside<option>Garden</select></label>
  <fieldset><legend>Meal</legend>
    <label><input type="radio" name="meal" value="l">Lunch</label>
    <label><input type="radio" name="meal" value="d">Dinner</label></fieldset>
  <fieldset><legend>I agree to the terms</legend><input type="radio" name="ok" value="y"></fieldset>
  <input type="checkbox" name="news"><input type="hidden" name="token">
  <input type="password" name="a">
  <input name="b" autocomplete="cc-number"><label>IBAN <input name="c"></label>
  <input type="file" name="d">
  <p style="display: none"><input name="trap"></p><input name="fixed" readonly>
</form>"""


def test_only_fields_that_may_be_filled_are_found():
    [form] = extract(MARKUP).forms
    assert (form.heading, form.anchor) == ("Book a table", "book")
    assert [(f.name, f.type, f.label, f.options) for f in form.fields] == [
        ("guest", "text", "Your name", ()),
        ("mail", "email", "E-mail", ()),
        ("room", "select", "Room", (("in", "Inside"), ("Garden", "Garden"))),
        ("meal", "radio", "Meal", (("l", "Lunch"), ("d", "Dinner"))),
    ]
