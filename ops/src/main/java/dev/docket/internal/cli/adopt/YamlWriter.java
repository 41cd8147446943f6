package dev.docket.internal.cli.adopt;

import java.util.List;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.api.lowlevel.Serialize;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.databind.JsonNode;

/** Writes a program as people do: a field or an action on one line, and the rest in blocks. */
final class YamlWriter {
  private static final DumpSettings SETTINGS =
      DumpSettings.builder().setSchema(new CoreSchema()).setWidth(Integer.MAX_VALUE).build();

  private YamlWriter() {}

  static String write(JsonNode program) {
    return new Present(SETTINGS)
        .emitToString(new Serialize(SETTINGS).serializeOne(node(program)).iterator());
  }

  private static Node node(JsonNode json) {
    if (json.isArray()) {
      return new SequenceNode(
          Tag.SEQ, json.valueStream().map(YamlWriter::node).toList(), FlowStyle.FLOW);
    }
    if (json.isObject()) {
      List<NodeTuple> members =
          json.propertyStream()
              .map(member -> new NodeTuple(text(member.getKey()), node(member.getValue())))
              .toList();
      boolean flat = !json.has("fields") && json.valueStream().noneMatch(JsonNode::isObject);
      return new MappingNode(Tag.MAP, members, flat ? FlowStyle.FLOW : FlowStyle.BLOCK);
    }
    if (json.isNumber()) {
      String number = json.decimalValue().toPlainString();
      return new ScalarNode(number.contains(".") ? Tag.FLOAT : Tag.INT, number, ScalarStyle.PLAIN);
    }
    return json.isBoolean()
        ? new ScalarNode(Tag.BOOL, json.asString(), ScalarStyle.PLAIN)
        : text(json.asString());
  }

  private static Node text(String text) {
    boolean plain = text.matches("[A-Za-z][\\w./-]*");
    return new ScalarNode(Tag.STR, text, plain ? ScalarStyle.PLAIN : ScalarStyle.DOUBLE_QUOTED);
  }
}
