package dev.docket.internal.bus;

import dev.docket.subscription.LogToken;
import tools.jackson.databind.DatabindContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.cfg.MapperBuilder;
import tools.jackson.databind.jsontype.PolymorphicTypeValidator;
import tools.jackson.databind.module.SimpleModule;

/**
 * Lets Axon's Jackson 3 serializer read a {@link LogToken} inside a replay's token, where it
 * otherwise takes only Axon's own classes. That serializer finds its modules as services.
 */
public final class LogTokenModule extends SimpleModule {
  @Override
  public void setupModule(SetupContext context) {
    var mapper = (MapperBuilder<?, ?>) context.getOwner();
    mapper.polymorphicTypeValidator(
        new Validator(mapper.baseSettings().getPolymorphicTypeValidator()));
  }

  /** Allows that one class, and leaves every other to the mapper's own validator. */
  private static final class Validator extends PolymorphicTypeValidator {
    private final PolymorphicTypeValidator others;

    Validator(PolymorphicTypeValidator others) {
      this.others = others;
    }

    @Override
    public Validity validateBaseType(DatabindContext context, JavaType base) {
      return others.validateBaseType(context, base);
    }

    @Override
    public Validity validateSubClassName(DatabindContext context, JavaType base, String name) {
      return name.equals(LogToken.class.getName())
          ? Validity.ALLOWED
          : others.validateSubClassName(context, base, name);
    }

    @Override
    public Validity validateSubType(DatabindContext context, JavaType base, JavaType type) {
      return others.validateSubType(context, base, type);
    }
  }
}
