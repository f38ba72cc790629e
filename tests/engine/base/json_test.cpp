#include "base/json.hpp"

#include "support/test.hpp"

using namespace perdix;

TEST_CASE("JSON numbers keep their digits") {
  const Json json = Json::parse(R"({"a": 45000000000000001, "b": 7.21e-05, "c": "18446744073709551615", "d": 4.5e16})");
  CHECK(json["a"].unsignedInteger() == 45000000000000001);
  CHECK(json["c"].unsignedInteger() == 18446744073709551615U);
  CHECK(json["d"].unsignedInteger() == 45000000000000000);
  const Decimal price = Decimal::parse(json["b"].digits());
  CHECK(toText(price.significand) == "721");
  CHECK(price.exponent == -7);
  CHECK_THROWS_AS(json["b"].unsignedInteger(), FormatError);
  CHECK_THROWS_AS(Json::parse("18446744073709551616").unsignedInteger(), FormatError);
  CHECK_THROWS_WITH(json["e"], "the field \"e\" is missing");
}

TEST_CASE("JSON is written with hostile text escaped") {
  Json list = Json::array();
  list.push(true);
  list.push(Json());
  CHECK(Json::object({{"a\"", "\n\xff"}, {"b", list}, {"c", -1}}).dump() ==
        "{\"a\\\"\":\"\\n\xef\xbf\xbd\",\"b\":[true,null],\"c\":-1}");
}

TEST_CASE("deep and broken JSON are refused") {
  CHECK_THROWS_WITH(Json::parse(std::string(100000, '[')), "JSON nested deeper than 64 levels");
  CHECK_THROWS_AS(Json::parse("{\"a\":"), FormatError);
}
